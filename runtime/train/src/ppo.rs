//! Proximal policy optimisation (Schulman et al. 2017) with generalised advantage estimation, for
//! every robot. Experience is gathered on all cores; then the actor and the critic, which share
//! no weights, learn from it side by side.

use ltlc_sim::Network;
use ltlc_sim::training::{
    Actions, PolicyLearner, Settings, Status, TrainingEnvironment, Transition,
};
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use tch::{Kind, Reduction, Tensor};

use crate::network::{Learner, TorchNetwork, rows};

const CLIP: f64 = 0.2;
/// Environments are stepped in this many groups, however many cores there are.
const GROUPS: usize = 4;

fn fall([from, to]: [f64; 2], progress: f64) -> f64 {
    from + (to - from) * progress
}

/// The steps of a round, laid end to end.
#[derive(Default)]
struct Experience {
    features: Vec<f32>,
    actions: Vec<f32>,
    log_prob: Vec<f32>,
    advantages: Vec<f32>,
    returns: Vec<f32>,
    reward: f32,
}

/// An actor and its critic in training.
pub struct Ppo {
    /// Chooses actions.
    pub actor: Learner,
    /// Estimates the reward to come.
    pub critic: Learner,
    /// How to learn.
    pub settings: Settings,
    /// The source of noise and of the order of samples.
    pub rng: SmallRng,
}

impl PolicyLearner for Ppo {
    fn networks(&self) -> [Network; 2] {
        [&self.actor.network, &self.critic.network].map(Network::from)
    }

    fn round(&mut self, environments: &mut [&mut dyn TrainingEnvironment], progress: f64) -> f32 {
        let Ppo { actor, critic, settings, rng } = self;
        let groups: Vec<_> = environments
            .chunks_mut(environments.len().div_ceil(GROUPS))
            .map(|g| (g, actor.network.share(), critic.network.share(), SmallRng::from_rng(rng)))
            .collect();
        let gathered: Vec<Experience> = groups
            .into_par_iter()
            .map(|(group, actor, critic, rng)| {
                gather(group, &actor, &critic, settings, progress, rng)
            })
            .collect();

        let steps = environments.len() * settings.horizon;
        let table = |column: fn(&Experience) -> &[f32]| {
            let all = gathered.iter().map(column).collect::<Vec<_>>().concat();
            rows(&all, all.len() / steps)
        };
        let features = table(|e| &e.features);
        let advantages = table(|e| &e.advantages);
        let advantages =
            (&advantages - advantages.mean(Kind::Float)) / (advantages.std(true) + 1e-6);
        let for_critic = [features.shallow_clone(), table(|e| &e.returns)];
        let for_actor = [features, table(|e| &e.actions), table(|e| &e.log_prob), advantages];

        let mut order: Vec<i64> = (0..steps as i64).collect();
        let mut minibatches = Vec::new();
        for _ in 0..settings.epochs {
            order.shuffle(rng);
            minibatches.extend(order.chunks(settings.minibatch).map(<[i64]>::to_vec));
        }
        let (settings, minibatches) = (*settings, &minibatches);
        let rate = fall(settings.rate, progress);
        rayon::join(
            move || {
                for minibatch in minibatches {
                    let loss = actor_loss(
                        &actor.network,
                        pick(&for_actor, minibatch),
                        &settings,
                        progress,
                    );
                    actor.descend(&loss, rate);
                }
            },
            move || {
                for minibatch in minibatches {
                    let [features, returns] = pick(&for_critic, minibatch);
                    let loss =
                        critic.network.forward(&features).mse_loss(&returns, Reduction::Mean);
                    critic.descend(&loss, rate);
                }
            },
        );
        gathered.iter().map(|experience| experience.reward).sum::<f32>() / steps as f32
    }
}

fn pick<const N: usize>(tables: &[Tensor; N], samples: &[i64]) -> [Tensor; N] {
    let samples = Tensor::from_slice(samples);
    tables.each_ref().map(|table| table.index_select(0, &samples))
}

/// The clipped surrogate objective, negated.
fn actor_loss(
    actor: &TorchNetwork,
    batch: [Tensor; 4],
    settings: &Settings,
    progress: f64,
) -> Tensor {
    let [features, actions, old_log_prob, advantages] = batch;
    let outputs = actor.forward(&features);
    let (log_prob, penalty) = match settings.actions {
        Actions::Controls(noise) => {
            let squares = (&outputs - actions).square().sum_dim_intlist(1, true, Kind::Float);
            // Past the limits of a control, noise no longer explores; hold the means near them.
            let excess = (outputs.abs() - 1.1).relu().square().mean(Kind::Float);
            (squares * (-0.5 / fall(noise, progress).powi(2)), excess * 0.02)
        }
        Actions::Choice(weight) => {
            let all = outputs.log_softmax(1, Kind::Float);
            let negentropy = (all.exp() * &all).sum_dim_intlist(1, false, Kind::Float);
            let taken = all.gather(1, &actions.to_kind(Kind::Int64), false);
            (taken, negentropy.mean(Kind::Float) * fall(weight, progress))
        }
    };
    let ratio = (log_prob - old_log_prob).clamp_max(2.0).exp();
    let clipped = ratio.clamp(1.0 - CLIP, 1.0 + CLIP) * &advantages;
    penalty - (ratio * advantages).minimum(&clipped).mean(Kind::Float)
}

/// Appends an action drawn from the actor's `outputs`, and returns the logarithm of its
/// probability, less the constant that [`actor_loss`] also leaves out.
fn draw(
    outputs: &[f32],
    kind: Actions,
    progress: f64,
    rng: &mut SmallRng,
    to: &mut Vec<f32>,
) -> f32 {
    match kind {
        Actions::Controls(noise) => {
            let mut log_prob = 0.0;
            for mean in outputs {
                let deviate: f32 = rng.sample(StandardNormal);
                to.push(mean + deviate * fall(noise, progress) as f32);
                log_prob -= 0.5 * deviate * deviate;
            }
            log_prob
        }
        Actions::Choice(_) => {
            let top = outputs.iter().copied().fold(f32::MIN, f32::max);
            let total: f32 = outputs.iter().map(|logit| (logit - top).exp()).sum();
            let mut left = rng.random::<f32>() * total;
            let mut spend = |logit: &f32| {
                left -= (logit - top).exp();
                left <= 0.0
            };
            let choice = outputs.iter().position(&mut spend).unwrap_or(0);
            to.push(choice as f32);
            outputs[choice] - top - total.ln()
        }
    }
}

fn gather(
    group: &mut [&mut dyn TrainingEnvironment],
    actor: &TorchNetwork,
    critic: &TorchNetwork,
    settings: &Settings,
    progress: f64,
    mut rng: SmallRng,
) -> Experience {
    let mut got = Experience::default();
    let mut transitions = Vec::new();
    for _ in 0..settings.horizon {
        let seen = got.features.len();
        group.iter_mut().for_each(|environment| environment.observe(&mut got.features));
        let outputs = actor.run(&got.features[seen..]);
        let outputs = outputs.chunks(outputs.len() / group.len());
        for (environment, outputs) in group.iter_mut().zip(outputs) {
            let taken = got.actions.len();
            got.log_prob.push(draw(
                outputs,
                settings.actions,
                progress,
                &mut rng,
                &mut got.actions,
            ));
            transitions.push(environment.step(&got.actions[taken..]));
        }
    }
    let seen = got.features.len();
    group.iter_mut().for_each(|environment| environment.observe(&mut got.features));
    // In pieces, so that the hidden layers stay in the cache.
    let pieces = got.features.chunks(256 * critic.inputs());
    let values: Vec<f32> = pieces.flat_map(|piece| critic.run(piece)).collect();
    got.features.truncate(seen);

    got.advantages = vec![0.0; values.len()];
    for (now, Transition { reward, status }) in transitions.iter().enumerate().rev() {
        let next = now + group.len();
        let future = match status {
            Status::Running => values[next] + settings.gae_lambda * got.advantages[next],
            Status::Terminated => 0.0,
            Status::Truncated => values[now],
        };
        got.advantages[now] = reward + settings.discount * future - values[now];
        got.reward += reward;
    }
    got.advantages.truncate(transitions.len());
    got.returns = got.advantages.iter().zip(values).map(|(gain, value)| gain + value).collect();
    got
}
