//! A network gives the same outputs when it runs as when it is trained.

use std::path::Path;

use ltlc_sim::Network;
use ltlc_sim::file::PolicyFile;
use ltlc_train::TorchNetwork;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

#[test]
fn every_builtin_network_agrees_with_libtorch() {
    let (mut rng, mut networks) = (SmallRng::seed_from_u64(0), 0);
    for robot in ["ant", "zones"] {
        let path = format!("{}/../../policies/{robot}.pt", env!("CARGO_MANIFEST_DIR"));
        let file = PolicyFile::open(Path::new(&path)).unwrap();
        for (name, widths) in &file.manifest.sizes {
            let (inputs, outputs) = (widths[0], widths[widths.len() - 1]);
            let ours = Network::load(&file, name, inputs, outputs).unwrap();
            let theirs = TorchNetwork::from(&ours);
            for samples in [1, 2, 7, 300] {
                let batch =
                    Vec::from_iter((0..samples * inputs).map(|_| rng.random_range(-2.0..2.0)));
                let (ours, theirs) = (ours.run(&batch), theirs.run(&batch));
                assert_eq!([ours.len(), theirs.len()], [samples * outputs; 2]);
                let size = theirs.iter().fold(1.0, |size: f32, output| size.max(output.abs()));
                for (a, b) in ours.iter().zip(theirs) {
                    assert!((a - b).abs() <= 1e-5 * size, "{name}: {a} against {b}");
                }
            }
            // Both sides read the file as it was written, and not just alike.
            let mut copy = file.clone();
            Network::from(&theirs).store(&mut copy, name);
            assert!(copy == file, "{name}");
            networks += 1;
        }
    }
    assert_eq!(networks, 10);
}
