//! Labels that the robot cannot make true or false.

use crate::Run;

const DEPOT: &str = "atom shelf; atom desk; atom doorway; exclusive shelf, desk, doorway;
                     input order; input open;";

fn run(formula: &str) -> Run {
    Run::new(&format!("{DEPOT} spec task = {formula};"))
}

#[test]
fn an_order_is_waited_for_and_then_served() {
    let mut run = run("G (order -> F (shelf & F desk))");
    assert_eq!(run.after("-"), "Wait true until order");
    assert_eq!(run.after("order -"), "Reach shelf");
    assert_eq!(run.after("shelf -"), "Reach desk");
    assert_eq!(run.after("desk"), "Wait true until order");
}

#[test]
fn a_shut_door_is_waited_at_or_gone_round() {
    let door = "G (!open -> X !doorway)";
    let mut through = run(&format!("{door} & F (doorway & F desk)"));
    assert_eq!(through.after("-"), "Wait true avoiding doorway until open");
    assert_eq!(through.after("open"), "Reach doorway");
    assert_eq!(through.after("open+doorway doorway"), "Reach !doorway");

    let mut round = run(&format!("{door} & F (doorway | shelf & F desk)"));
    assert_eq!(round.after("open"), "Reach doorway");
    assert_eq!(round.after("- -"), "Reach shelf avoiding doorway");
}

#[test]
fn what_can_be_done_is_done_before_waiting() {
    let mut run = run("F shelf & F (desk & open)");
    assert_eq!(run.after("-"), "Reach shelf");
    assert_eq!(run.after("shelf"), "Wait true until open");
}

#[test]
fn a_flickering_input_starves_no_goal() {
    let mut run = run("G F shelf & G F desk & G (order -> F doorway)");
    run.feed("- shelf");
    for steps in ["shelf+order", "shelf", "order", "-"] {
        assert!(run.after(steps).starts_with("Reach desk"), "{steps}");
    }
}
