//! The worlds are the published ones, and no speed-up changes a trajectory.

use std::any::Any;
use std::sync::Arc;

use glam::DVec2;
use ltlc_runtime::worlds::maze::Maze;
use ltlc_runtime::worlds::maze::body::{Body, Floor, Integrator, POSITIONS, mjcf};
use ltlc_runtime::worlds::zones::{Border, body as point};
use ltlc_runtime::worlds::{CATALOGUE, scene};
use ltlc_runtime::{EpisodeRng, MuJoCo, Start};
use ltlc_sim::Libraries;
use mujoco_rs::prelude::{MjData, MjModel};
use rand::{RngExt, SeedableRng};

#[test]
fn leaving_out_far_walls_changes_no_bit() {
    let maze: Box<dyn Any> = scene(&CATALOGUE.builtin("ant16").unwrap()).unwrap();
    let walls = &maze.downcast_ref::<Maze>().unwrap().walls;
    let whole = Arc::new(MjModel::from_xml_string(&mjcf(walls, Integrator::Rk4)).unwrap());
    let (mut rng, mut touches) = (EpisodeRng::seed_from_u64(0), 0);
    for start in [[3.5, 3.5], [5.0, 1.5], [-2.6, -2.6], [0.5, 7.6]] {
        let (mut ant, mut reference) =
            (Body::new(Floor::new(&MuJoCo, walls, Integrator::Rk4)), MjData::new(whole.clone()));
        ant.reset(start, &mut rng);
        reference.qpos_mut().copy_from_slice(&ant.state[..POSITIONS]);
        reference.qvel_mut().copy_from_slice(&ant.state[POSITIONS..]);
        for _ in 0..300 {
            let action = [0; 8].map(|_| rng.random_range(-1.0..1.0));
            // A steady wind drives it along and into the walls.
            ant.state[POSITIONS] += 1.0;
            reference.qvel_mut()[0] += 1.0;
            ant.act(&action);
            reference.ctrl_mut().copy_from_slice(&action);
            (0..5).for_each(|_| reference.step());
            assert_eq!(ant.state[..], [reference.qpos(), reference.qvel()].concat());
            let is_wall = |geom: &i32| (1..=walls.len() as i32).contains(geom);
            touches += reference.contact().iter().filter(|c| c.geom.iter().any(is_wall)).count();
        }
    }
    assert!(touches > 50, "the walls were hardly touched");
}

#[test]
fn the_point_robot_has_the_published_speeds() {
    let mut robot = point::Body::new(&*point::model(&MuJoCo, Border::Edge(20.0)));
    let mut drive = |steps: usize, action: [f64; 2]| {
        (0..steps).for_each(|_| robot.act(&action));
        robot.motion()
    };
    let near = |value: f64, published: f64| (value / published - 1.0).abs() < 0.02;
    assert!(near(drive(26, [1.0, 0.0]).velocity.x, 1.5 * (1.0 - (-1.0_f64).exp())));
    let fast = drive(300, [1.0, 0.0]);
    assert!(near(fast.velocity.x, 1.5));
    let stopped = drive(300, [0.0, 0.0]);
    assert!(near(stopped.position.x - fast.position.x, 0.78));
    assert!(near((drive(100, [0.0, 1.0]).heading - stopped.heading) / 2.0, 3.0));
}

#[test]
fn the_model_that_the_point_robot_trains_in_follows_mujoco() {
    let mut robot = point::Body::new(&*point::model(&MuJoCo, Border::Edge(20.0)));
    robot.reset(DVec2::ZERO, 0.3);
    let mut model = robot.motion();
    for step in 0..100 {
        let action = [(f64::from(step) * 0.05).cos(), (f64::from(step) * 0.07).sin()];
        robot.act(&action);
        model.act(action);
    }
    assert!(
        model.position.length() > 0.3 && model.position.distance(robot.motion().position) < 0.01
    );
}

#[test]
fn the_lidar_peaks_at_the_nearest_zone_of_its_colour() {
    for (name, width, second_colour, range) in [("zones", 76, 28, 1.0), ("zones_wide", 80, 19, 2.0)]
    {
        let file = CATALOGUE.builtin(name).unwrap();
        let libraries = Libraries { physics: Some(&MuJoCo), learners: None };
        let scene = scene(&file).unwrap();
        let mut world = scene.environments(1, Start::Usual, libraries).unwrap().remove(0);
        world.reset(&mut EpisodeRng::seed_from_u64(5)).unwrap();
        let zones = world.regions().into_iter().filter(|zone| zone.label == file.labels[1]);
        let distances =
            zones.map(|zone| DVec2::from(zone.shape.core().0).distance(world.position().into()));
        let nearest = distances.fold(f64::INFINITY, f64::min);
        let peak = world.observation()[second_colour..][..16].iter().copied().fold(0.0, f64::max);
        assert_eq!(world.observation().len(), width);
        assert!((peak - (-nearest / range).exp()).abs() < 1e-12, "{name}");
    }
}
