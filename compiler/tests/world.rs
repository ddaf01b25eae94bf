//! World files: what they say, and what is said about their mistakes.

use ltlc_compiler::world::{BUILTIN, Maze, Scene, World};

fn maze(world: &World) -> &Maze {
    let Some(Scene::Maze(maze)) = &world.scene else { panic!("not a maze") };
    maze
}

#[test]
fn every_builtin_world_parses() {
    for (name, _) in BUILTIN {
        assert!(World::builtin(name).unwrap().scene.is_some(), "{name}");
    }
}

#[test]
fn the_ant_maze_has_the_published_walls() {
    let between = |v: f64, low: f64, high: f64| low < v && v < high;
    let wall = |v| [4.5, 13.5, 22.5].iter().any(|&low| between(v, low, low + 1.0));
    let door = |v| (0..4).any(|k| between(v, 9.0 * k as f64 - 1.5, 9.0 * k as f64 + 2.5));
    for (name, has_blocks) in [("ant16", true), ("ant16_open", false)] {
        let world = World::builtin(name).unwrap();
        let samples = || (0..148).map(|i| -4.375 + 0.25 * f64::from(i));
        for (x, y) in samples().flat_map(|x| samples().map(move |y| (x, y))) {
            let block = between(x, -0.5, 1.5) && between(y, 8.5, 10.5)
                || between(x, 26.5, 28.5) && between(y, 17.5, 19.5);
            let outer = !between(x, -3.5, 31.5) || !between(y, -3.5, 31.5);
            let solid = outer || wall(x) && !door(y) || wall(y) && !door(x) || has_blocks && block;
            let drawn = maze(&world).walls.iter().any(|wall| wall.contains([x, y]));
            assert_eq!(drawn, solid, "{name} at {x}, {y}");
        }
    }
}

#[test]
fn geometry_entails_the_label_rules() {
    let world = World::builtin("ant16").unwrap();
    assert_eq!(world.exclusive, [&world.labels[..16]]);
    assert_eq!(world.one_of, [&world.labels[16..]]);
    let rooms = world.labels[..16].iter();
    let inside: Vec<_> = rooms.map(|r| (r.clone(), r.replace("room", "inside"))).collect();
    assert_eq!(world.implies, inside);
    let overlap = World::builtin("zones_overlap").unwrap();
    assert_eq!(overlap.exclusive, [["white", "red", "yellow"], ["black", "white", "yellow"]]);
}

const FLAT: &str = r#"[maze]
cell = 4
start = "dock"
walls = """
    #####
    #D.K#
    #.#K#
    #####
"""
[regions]
dock = { mark = "D", radius = 1 }
kitchen = { mark = "K" }
"#;

#[test]
fn a_drawing_reads_the_same_however_it_was_saved() {
    let clean = World::parse("flat", FLAT).unwrap();
    assert_eq!(maze(&clean).start, [6.0, 10.0]);
    assert!(maze(&clean).regions[1].shape.contains([13.0, 5.0]));
    let saved =
        [FLAT.replace('\n', "\r\n"), format!("\u{feff}{FLAT}"), FLAT.replace("#\n", "# \n")];
    for text in saved {
        assert_eq!(World::parse("flat", &text).unwrap().scene, clean.scene);
    }
}

#[test]
fn a_mistake_is_reported_on_its_line() {
    let zones = "[zones]\nradius = 0.3\ncolours = { red = 2 }\n";
    let own = "labels = ['a', 'b']\nexclusive = [['a', 'b']]\n";
    let cases = [
        (FLAT.replace("#.#K#", "#.#K"), 7, "this row has 4 cells"),
        (FLAT.replace("#.#K#", "..#K#"), 7, "gap"),
        (FLAT.replace("#.#K#", "#Z#K#"), 7, "no region is marked `Z`"),
        (FLAT.replace("\"K\"", "\"k\""), 12, "`k` is nowhere"),
        (FLAT.replace("\"dock\"", "\"home\""), 3, "`home` is not one of"),
        (FLAT.replace("cell = 4", "cell = nan"), 2, "`cell` must be between"),
        (FLAT.replace("cell = 4", "cell = 1"), 3, "too near a wall"),
        (FLAT.replace("radius", "raduis"), 11, "unknown field `raduis`"),
        (format!("{FLAT}attic = {{ at = [90, 90], radius = 1 }}"), 13, "outside the maze"),
        (zones.replace("= 2", "= 40"), 3, "do not fit"),
        (format!("{zones}overlap = {{ moved = 'red', fixed = 'tan', distance = 0 }}"), 4, "`tan`"),
        (own.replace("'b']]", "'c']]"), 2, "`c` is not in `labels`"),
        (own.replacen("'b'", "'a'", 1), 1, "listed twice"),
    ];
    for (text, line, words) in cases {
        let error = World::parse("mine", &text).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert_eq!(text[..error.span.start].matches('\n').count() + 1, line, "{error}");
    }
}
