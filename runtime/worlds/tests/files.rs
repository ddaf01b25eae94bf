//! World files: what they say, and what is said about their mistakes.

use std::any::Any;

use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{Options, Program};
use ltlc_compiler::world::World;
use ltlc_worlds::maze::Maze;
use ltlc_worlds::{CATALOGUE, scene};

fn maze(world: &World) -> Maze {
    *(scene(world).unwrap() as Box<dyn Any>).downcast().expect("a maze")
}

#[test]
fn every_builtin_world_parses() {
    for name in CATALOGUE.names() {
        assert!(scene(&CATALOGUE.builtin(name).unwrap()).is_ok(), "{name}");
    }
}

#[test]
fn the_ant_maze_has_the_published_walls() {
    let between = |v: f64, low: f64, high: f64| low < v && v < high;
    let wall = |v| [4.5, 13.5, 22.5].iter().any(|&low| between(v, low, low + 1.0));
    let door = |v| (0..4).any(|k| between(v, 9.0 * k as f64 - 1.5, 9.0 * k as f64 + 2.5));
    for (name, has_blocks) in [("ant16", true), ("ant16_open", false)] {
        let walls = maze(&CATALOGUE.builtin(name).unwrap()).walls;
        let samples = || (0..148).map(|i| -4.375 + 0.25 * f64::from(i));
        for (x, y) in samples().flat_map(|x| samples().map(move |y| (x, y))) {
            let block = between(x, -0.5, 1.5) && between(y, 8.5, 10.5)
                || between(x, 26.5, 28.5) && between(y, 17.5, 19.5);
            let outer = !between(x, -3.5, 31.5) || !between(y, -3.5, 31.5);
            let solid = outer || wall(x) && !door(y) || wall(y) && !door(x) || has_blocks && block;
            let drawn = walls.iter().any(|wall| wall.contains([x, y]));
            assert_eq!(drawn, solid, "{name} at {x}, {y}");
        }
    }
}

#[test]
fn geometry_entails_the_label_rules() {
    let world = CATALOGUE.builtin("ant16").unwrap();
    assert_eq!(world.exclusive, [&world.labels[..16]]);
    assert_eq!(world.one_of, [&world.labels[16..]]);
    let rooms = world.labels[..16].iter();
    let inside: Vec<_> = rooms.map(|r| (r.clone(), r.replace("room", "inside"))).collect();
    assert_eq!(world.implies, inside);
    let overlap = CATALOGUE.builtin("zones_overlap").unwrap();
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
    let clean = CATALOGUE.parse("flat", FLAT).unwrap();
    assert_eq!(maze(&clean).start, [6.0, 10.0]);
    assert!(maze(&clean).regions[1].shape.contains([13.0, 5.0]));
    let saved =
        [FLAT.replace('\n', "\r\n"), format!("\u{feff}{FLAT}"), FLAT.replace("#\n", "# \n")];
    for text in saved {
        assert_eq!(maze(&CATALOGUE.parse("flat", &text).unwrap()), maze(&clean));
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
        (format!("{own}implies = [['a']]"), 3, "needs 2 items and has 1"),
        (own.replace("ive =", "ive\u{a0}="), 2, "no-break space"),
        (own.replace("'a'", "“a”"), 1, "curly quote"),
        (format!("```toml\n{own}```"), 1, "Markdown"),
        (format!("{own}implied = []"), 3, "unknown field `implied`"),
        (format!("{zones}{FLAT}"), 1, "either `[maze]` or `[zones]`"),
        (format!("labels = ['a']\n{zones}"), 1, "from its geometry"),
    ];
    for (text, line, words) in cases {
        let error = CATALOGUE.parse("mine", &text).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert_eq!(text[..error.span.start].matches('\n').count() + 1, line, "{error}");
    }
}

/// Files of which a part would be dropped or misread, each with the line and words of its error.
fn slips() -> Vec<(String, usize, &'static str)> {
    let zones = "[zones]\nradius = 0.3\ncolours = { red = 2, tan = 1 }\n";
    let region = |table: &str| format!("{FLAT}hall = {{ {table} }}");
    vec![
        ("labels = ['a', 'b', 'c']\nimplies = [['a', 'b', 'c']]".into(), 2, "a pair for each"),
        ("labels = ['room(1 2)']".into(), 1, "would be read as `room(12)`"),
        (FLAT.replace("cell = 4", "cell = 4\norigin = [0, 0, 0]"), 3, "2 items and has 3"),
        (region("at = [10, 10,5], radius = 1"), 13, "a point for decimals"),
        (region("x = [8, 10, 12], y = [8, 12]"), 13, "2 items and has 3"),
        (region("x = [8, 12], y = [8, 10, 11, 12]"), 13, "2 items and has 4"),
        (FLAT.replace("#D.K#", "#D.D#"), 11, "several patches"),
        (format!("{zones}overlap = ['red', 'tan', 0.1, 0.2]"), 4, "{ moved"),
    ]
}

#[test]
fn nothing_in_a_file_is_dropped_in_silence() {
    for (text, line, words) in slips() {
        let error = CATALOGUE.parse("mine", &text).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert_eq!(text[..error.span.start].matches('\n').count() + 1, line, "{error}");
    }
    let bent = FLAT.replace("#D.K#\n    #.#K#", "#DDK#\n    #D#K#");
    let table = "[zones]\nradius = 0.3\ncolours = { a = 1, b = 1 }\n\
                 [zones.overlap]\nmoved = 'a'\nfixed = 'b' # near, but apart\ndistance = 0.1";
    for text in [&bent, table] {
        CATALOGUE.parse("mine", text).unwrap();
    }
}

#[test]
fn a_stored_plan_opens_though_its_world_would_now_be_refused() {
    for (text, ..) in slips() {
        let world = Some(CATALOGUE.reopen("mine", &text).unwrap());
        let options = Options { world: world.clone(), ..Options::default() };
        let stored = Plan::from(&Program::from_text("true", options)).to_json(Vec::new());
        assert_eq!(Plan::from_json(&stored, CATALOGUE).unwrap().world, world);
    }
}
