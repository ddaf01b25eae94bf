//! The one kind of network that every policy and value is made of: a perceptron with ReLU.

use anyhow::Result;
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rand_distr::{Distribution, Normal};

use crate::file::{PolicyFile, damaged};

/// The numbers of one layer, as a policy file has them.
#[derive(Clone, Debug)]
pub struct Layer {
    /// A row for each input, with a number for each output.
    pub weights: Vec<f32>,
    /// A number for each output.
    pub bias: Vec<f32>,
}

/// A network's weights, ready to run.
#[derive(Clone, Debug)]
pub struct Network {
    /// Each layer's weights and bias. The weights are outputs × inputs, so that for a single sample
    /// an output is a dot product over neighbours in memory.
    layers: Vec<(Array2<f32>, Vec<f32>)>,
}

fn names(network: &str, layer: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{network}.{layer}.{part}"))
}

fn matrix(elements: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((elements.len() / width, width), elements).expect("the rows are whole")
}

impl Network {
    /// The network of these layers, each of which takes the outputs of the one before.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Network {
        let transposed = |Layer { weights, bias }| {
            (matrix(&weights, bias.len()).t().as_standard_layout().into_owned(), bias)
        };
        Network { layers: layers.into_iter().map(transposed).collect() }
    }

    /// A network with layers of these widths, whose outputs start near zero.
    pub fn random(widths: &[usize], rng: &mut impl Rng) -> Network {
        Network::new(widths.windows(2).enumerate().map(|(index, pair)| {
            let gain = if index + 2 == widths.len() { 0.01 } else { 2.0_f32.sqrt() };
            let normal = Normal::new(0.0, gain / (pair[0] as f32).sqrt()).expect("is finite");
            let weights = normal.sample_iter(&mut *rng).take(pair[0] * pair[1]).collect();
            Layer { weights, bias: vec![0.0; pair[1]] }
        }))
    }

    /// The network that `file` holds as `name`, which must have this many inputs and outputs.
    pub fn load(file: &PolicyFile, name: &str, inputs: usize, outputs: usize) -> Result<Network> {
        let misshapen = || damaged(format!("the network `{name}` is missing or misshapen"));
        let widths = file.manifest.sizes.get(name).ok_or_else(misshapen)?;
        if !matches!(widths[..], [first, .., last] if (first, last) == (inputs, outputs)) {
            return Err(misshapen());
        }
        let layer = |(index, pair): (usize, &[usize])| {
            let [weight, bias] = names(name, index);
            let (weight, bias) = (file.floats(&weight)?, file.floats(&bias)?);
            if weight.0 != pair || bias.0 != &pair[1..] || pair.contains(&0) {
                return Err(misshapen());
            }
            Ok(Layer { weights: weight.1.to_vec(), bias: bias.1.to_vec() })
        };
        widths.windows(2).enumerate().map(layer).collect::<Result<Vec<_>>>().map(Network::new)
    }

    /// Its layers, from input to output.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        self.layers.iter().map(|(weights, bias)| Layer {
            weights: weights.t().iter().copied().collect(),
            bias: bias.clone(),
        })
    }

    /// Puts the network into `file` as `name`.
    pub fn store(&self, file: &mut PolicyFile, name: &str) {
        let mut widths = vec![self.inputs()];
        for (index, Layer { weights, bias }) in self.layers().enumerate() {
            let ([weight_name, bias_name], outputs) = (names(name, index), bias.len());
            file.set_floats(weight_name, vec![widths[index], outputs], weights);
            file.set_floats(bias_name, vec![outputs], bias);
            widths.push(outputs);
        }
        file.manifest.sizes.insert(name.to_owned(), widths);
    }

    /// The width of the first layer.
    pub fn inputs(&self) -> usize {
        self.layers[0].0.ncols()
    }

    /// The outputs for any number of samples, laid end to end.
    pub fn run(&self, inputs: &[f32]) -> Vec<f32> {
        let mut signal = apply(&self.layers[0], inputs);
        for layer in &self.layers[1..] {
            signal.iter_mut().for_each(|x| *x = x.max(0.0));
            signal = apply(layer, &signal);
        }
        signal
    }
}

fn apply((weights, bias): &(Array2<f32>, Vec<f32>), inputs: &[f32]) -> Vec<f32> {
    // The general product first repacks the weights, which does not pay for one sample.
    let (mut outputs, _) = match inputs.len() == weights.ncols() {
        true => weights.dot(&ArrayView1::from(inputs)).into_raw_vec_and_offset(),
        false => {
            let samples = matrix(inputs, weights.ncols());
            let mut products = Array2::zeros((samples.nrows(), bias.len()));
            ndarray::linalg::general_mat_mul(1.0, &samples, &weights.t(), 0.0, &mut products);
            products.into_raw_vec_and_offset()
        }
    };
    for sample in outputs.chunks_mut(bias.len()) {
        sample.iter_mut().zip(bias).for_each(|(output, bias)| *output += bias);
    }
    outputs
}
