//! A [`Network`] in libtorch, where it has gradients.

use anyhow::Result;
use ltlc_sim::training::Regression;
use ltlc_sim::{Layer, Network};
use tch::nn::{Adam, Optimizer, OptimizerConfig, VarStore};
use tch::{Device, Reduction, Tensor};

/// A network's weights as tensors, ready to run on one thread.
pub struct TorchNetwork {
    /// The weights, as inputs × outputs, and the bias of each layer.
    layers: Vec<(Tensor, Tensor)>,
}

/// The elements of a float tensor.
fn elements(tensor: &Tensor) -> Vec<f32> {
    let count = tensor.numel();
    let mut elements = vec![0.0; count];
    tensor.copy_data(&mut elements, count);
    elements
}

/// A matrix with `width` of `elements` in each row.
pub fn rows(elements: &[f32], width: usize) -> Tensor {
    Tensor::from_slice(elements).view([-1, width as i64])
}

impl From<&Network> for TorchNetwork {
    fn from(network: &Network) -> TorchNetwork {
        let tensors =
            |Layer { weights, bias }| (rows(&weights, bias.len()), Tensor::from_slice(&bias));
        TorchNetwork { layers: network.layers().map(tensors).collect() }
    }
}

impl From<&TorchNetwork> for Network {
    fn from(network: &TorchNetwork) -> Network {
        let layers = network.layers.iter();
        Network::new(layers.map(|(w, b)| Layer { weights: elements(w), bias: elements(b) }))
    }
}

impl TorchNetwork {
    /// The width of the first layer.
    pub(crate) fn inputs(&self) -> usize {
        self.layers[0].0.size()[0] as usize
    }

    /// The same weights for another thread to run, with no gradients recorded.
    pub(crate) fn share(&self) -> TorchNetwork {
        TorchNetwork { layers: self.layers.iter().map(|(w, b)| (w.detach(), b.detach())).collect() }
    }

    /// The outputs for a matrix of inputs, a sample a row.
    pub(crate) fn forward(&self, inputs: &Tensor) -> Tensor {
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
    pub network: TorchNetwork,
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
        let layers = TorchNetwork::from(network).layers.iter().enumerate().map(layer).collect();
        let optimiser = Adam::default().build(&store, 0.0)?;
        Ok(Learner { network: TorchNetwork { layers }, optimiser })
    }

    /// Takes one step of size `rate` down `loss`.
    pub fn descend(&mut self, loss: &Tensor, rate: f64) {
        self.optimiser.set_lr(rate);
        self.optimiser.backward_step(loss);
    }
}

impl Regression for Learner {
    fn fit(&mut self, inputs: &[f32], picked: Option<&[i64]>, targets: &[f32], rate: f64) -> f32 {
        let mut outputs = self.network.forward(&rows(inputs, self.network.inputs()));
        if let Some(picked) = picked {
            outputs = outputs.gather(1, &Tensor::from_slice(picked).unsqueeze(1), false);
        }
        let loss = outputs.mse_loss(&rows(targets, 1), Reduction::Mean);
        self.descend(&loss, rate);
        loss.double_value(&[]) as f32
    }

    fn network(&self) -> Network {
        Network::from(&self.network)
    }
}
