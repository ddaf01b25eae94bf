//! The one kind of network that every policy and value is made of: a perceptron with ReLU.

use anyhow::Result;
use rand::Rng;
use rand_distr::{Distribution, Normal};
use tch::nn::{Adam, Optimizer, OptimizerConfig, VarStore};
use tch::{Device, Kind, Tensor};

use crate::file::{PolicyFile, damaged};

/// A network's weights, ready to run on one thread.
pub struct Network {
    /// The weights, as inputs × outputs, and the bias of each layer.
    layers: Vec<(Tensor, Tensor)>,
}

fn names(network: &str, layer: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{network}.{layer}.{part}"))
}

/// The elements of a float tensor.
pub fn elements(tensor: &Tensor) -> Vec<f32> {
    let count = tensor.numel();
    let mut elements = vec![0.0; count];
    tensor.copy_data(&mut elements, count);
    elements
}

/// A matrix with `width` of `elements` in each row.
pub fn rows(elements: &[f32], width: usize) -> Tensor {
    Tensor::from_slice(elements).view([-1, width as i64])
}

impl Network {
    /// A network with layers of these widths, whose outputs start near zero.
    pub fn random(widths: &[usize], rng: &mut impl Rng) -> Network {
        let layer = |(index, pair): (usize, &[usize])| {
            let gain = if index + 2 == widths.len() { 0.01 } else { 2.0_f32.sqrt() };
            let normal = Normal::new(0.0, gain / (pair[0] as f32).sqrt()).expect("is finite");
            let weights: Vec<f32> = normal.sample_iter(&mut *rng).take(pair[0] * pair[1]).collect();
            (rows(&weights, pair[1]), Tensor::zeros([pair[1] as i64], (Kind::Float, Device::Cpu)))
        };
        Network { layers: widths.windows(2).enumerate().map(layer).collect() }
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
            Ok((rows(weight.1, pair[1]), Tensor::from_slice(bias.1)))
        };
        Ok(Network { layers: widths.windows(2).enumerate().map(layer).collect::<Result<_>>()? })
    }

    /// Puts the network into `file` as `name`.
    pub fn store(&self, file: &mut PolicyFile, name: &str) {
        let mut widths = vec![self.inputs()];
        for (index, (weight, bias)) in self.layers.iter().enumerate() {
            let [weight_name, bias_name] = names(name, index);
            file.set_floats(weight_name, vec![widths[index], bias.numel()], elements(weight));
            file.set_floats(bias_name, vec![bias.numel()], elements(bias));
            widths.push(bias.numel());
        }
        file.manifest.sizes.insert(name.to_owned(), widths);
    }

    /// The width of the first layer.
    pub fn inputs(&self) -> usize {
        self.layers[0].0.size()[0] as usize
    }

    /// The same weights for another thread to run, with no gradients recorded.
    pub fn share(&self) -> Network {
        Network { layers: self.layers.iter().map(|(w, b)| (w.detach(), b.detach())).collect() }
    }

    /// The outputs for a matrix of inputs, a sample a row.
    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        let mut signal = self.layers[0].1.addmm(inputs, &self.layers[0].0);
        for (weight, bias) in &self.layers[1..] {
            signal = bias.addmm(&signal.relu_(), weight);
        }
        signal
    }

    /// The outputs for any number of samples, laid end to end.
    pub fn run(&self, inputs: &[f32]) -> Vec<f32> {
        elements(&self.forward(&rows(inputs, self.inputs())))
    }
}

/// A network with the optimiser that trains it.
pub struct Learner {
    /// The weights as they stand.
    pub network: Network,
    optimiser: Optimizer,
}

impl Learner {
    /// Starts to train a copy of `network`.
    pub fn new(network: &Network) -> Result<Learner> {
        let store = VarStore::new(Device::Cpu);
        let layer = |(index, (weight, bias)): (usize, &(Tensor, Tensor))| {
            let root = store.root() / index;
            (root.var_copy("weight", weight), root.var_copy("bias", bias))
        };
        let network = Network { layers: network.layers.iter().enumerate().map(layer).collect() };
        Ok(Learner { network, optimiser: Adam::default().build(&store, 0.0)? })
    }

    /// Takes one step of size `rate` down `loss`.
    pub fn descend(&mut self, loss: &Tensor, rate: f64) {
        self.optimiser.set_lr(rate);
        self.optimiser.backward_step(loss);
    }
}
