"""The package without Gymnasium."""

import pickle
import subprocess
import sys
import xml.etree.ElementTree as xml
from types import MappingProxyType

import pytest

import ltlc

PLACES = [["a", "b", "c"]]


def copy(thing):
    return pickle.loads(pickle.dumps(thing))


def test_importing_needs_nothing_else():
    code = "import sys, ltlc; print({'numpy', 'gymnasium', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_string_a_file_and_a_plan_compile_alike(tmp_path):
    text = 'env "zones"; spec one = F red; spec two = !red U white;'
    (tmp_path / "task.ltl").write_text(text)
    subprocess.run(["ltlc", "compile"], cwd=tmp_path, check=True)
    for source in [text, tmp_path / "task.ltl", str(tmp_path / "task.plan.json")]:
        plan = copy(ltlc.compile(source))
        assert (plan.names, plan.world, plan.labels) == (["one", "two"], "zones", ["red", "white"])
        assert [spec.route for spec in plan] == ["reach red", "reach white avoiding red"]
    with pytest.raises(ValueError, match="several specs"):
        ltlc.Supervisor(text)


def test_errors_carry_their_diagnostic():
    with pytest.raises(ltlc.CompileError, match="yellow") as caught:
        ltlc.compile("F red & F yelow", env="zones")
    found = copy(caught.value).diagnostic
    assert (found.code, found.line, found.column) == ("unknown-name", 1, 11)
    with pytest.raises(ltlc.CompileError, match="unsatisfiable"):
        ltlc.compile("F (a & b)", exclusive=PLACES)
    with pytest.warns(match="no-plan"), pytest.raises(ValueError, match="fixed step"):
        ltlc.Supervisor(ltlc.compile("F (a & X b)", exclusive=PLACES))


def test_an_automaton_steps_and_draws_itself():
    automaton = copy(ltlc.compile("!b U a").automaton())
    [done] = automaton.step(0, {"a"})
    assert (automaton.step(0, []), automaton.step(0, ["b"])) == ([0], [])
    assert automaton.accepting == {done} and len(automaton.states) == 2
    assert ltlc.Edge(0, done, [{"a": True}], False, False) in automaton.edges
    assert xml.fromstring(automaton._repr_svg_()).tag.endswith("svg")
    with pytest.raises(TypeError, match="collection"):
        automaton.step(0, "a")


def test_automata_for_learning():
    ldba = ltlc.compile("F G a").automaton("ldba", acceptance="edge", epsilon=True)
    [jump] = [edge for edge in ldba.edges_from(0) if edge.jump]
    assert [edge.accepting for edge in ldba.edges_from(jump.target, ["a"])] == [True]
    dfa = ltlc.compile("G F a").automaton("dfa")
    assert [dfa.step(0, labels)[0] in dfa.accepting for labels in (["a"], [])] == [True, False]


def test_a_monitor_reads_fields_and_survives_pickling():
    source = "atom dock; input low = battery < 20; spec s = G (low -> F dock);"
    monitor = ltlc.Monitor(source, finite=True)
    assert [monitor.step({"battery": level, "dock": False}) for level in (50, 10)] == ["open"] * 2
    monitor = copy(monitor)
    assert (monitor.report()["verdict"], monitor.report()["pending"][0]["since"]) == ("violated", 1)
    monitor.step({"battery": 10, "dock": True})
    assert monitor.report()["verdict"] == "satisfied"
    with pytest.raises(ValueError, match="`battery` is missing"):
        monitor.step(["dock"])


def test_costs_or_values_choose_the_route_and_a_copy_keeps_it():
    plan = ltlc.compile("F a & F b & F c", exclusive=PLACES)
    worth = {"a": 0.2, "b": 0.5, "c": 0.9, None: 1}
    for hint in [{"costs": {"a": 3, "b": 2, "c": 1}}, {"value": lambda goal: worth[goal.target]}]:
        supervisor = ltlc.Supervisor(plan)
        first = supervisor.step([], **hint)
        assert (first.mode, first.reach, len(first.ahead)) == ("reach", {"c": True}, 2)
        twin = copy(supervisor)
        assert twin.step([]) == first
        assert twin.step(["c"], **hint).target == "b"
        assert [twin.step([label]).mode for label in "ba"] == ["reach", "done"]
        assert (twin.outcome, supervisor.outcome) == ("success", None)


def test_an_error_in_the_value_function_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        ltlc.Supervisor("F (a | b)").step([], value=lambda goal: 1 / 0)


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ({"labels": ["hazard"], "time": 3, "note": "x"}, "violated"),
        ({"hazard": "TRUE"}, "violated"),
        ({"hazard": "false"}, "open"),
        (MappingProxyType({"hazard": False}), "open"),
        (("hazard",), "violated"),
    ],
)
def test_a_step_is_read_as_the_command_reads_it(step, verdict):
    assert ltlc.Monitor("G !hazard").step(step) == verdict


def test_a_step_that_is_doubtful_is_not_passed_in_silence():
    monitor = ltlc.Monitor("G !hazard")
    with pytest.raises(ValueError, match="true or false"):
        monitor.step({"hazard": "maybe"})
    monitor.step({"hazzard"})
    with pytest.warns(UserWarning, match="misspelled"):
        monitor.report()


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"battery": 50, "estop": 2}, "true or false"),
        ({"battery": 50, "estop": None}, "true or false"),
        ({"battery": 50, "labels": ["low"]}, "battery < 20"),
        ({"battery": 50, "labels": ["hazard"]}, "`hazard` is given as true"),
        ({"battery": 50, "labels": ["estop"], "e-stop": False}, "both true and false"),
    ],
)
def test_a_step_is_held_to_the_rules_of_a_log(step, words):
    source = "atom red, estop; atom hazard = red | estop; input low = battery < 20;"
    with pytest.raises(ValueError, match=words):
        ltlc.Monitor(source + "spec s = G !hazard & G !low;").step(step)


def test_a_warning_is_in_the_report_and_survives_pickling():
    monitor = ltlc.Monitor("G (order -> F dock)")
    for label in ["order", "dock", "oder"]:
        monitor.step({label})
    with pytest.warns(UserWarning, match="`oder`"):
        assert "`oder`" in copy(monitor).report()["warnings"][0]


def test_a_file_is_known_by_its_contents(tmp_path):
    (tmp_path / "tasks.txt").write_text("F dock")
    (tmp_path / "saved.plan").write_text(ltlc.compile("F dock").to_json())
    for name in ["tasks.txt", "saved.plan"]:
        assert ltlc.compile(str(tmp_path / name)).route == "reach dock"


def test_a_plan_for_other_labels_is_not_scored():
    with pytest.raises(ValueError, match="never makes true"):
        ltlc.evaluate("zones_wide", ltlc.compile("F red"), lambda *_: [0, 0])


def test_a_supervisor_pickles_whichever_way_its_costs_came():
    supervisor = ltlc.Supervisor(ltlc.compile("F a & F b & F c", exclusive=PLACES))
    assert supervisor.step([], costs={"a": 9, "b": 1, "c": 5}).target == "b"
    assert (
        supervisor.step(["b"], value=lambda goal: 0.9 if goal.target == "c" else 0.1).target == "c"
    )
    assert pickle.loads(pickle.dumps(supervisor)).step(["b"]).target == "c"
    assert supervisor.step([], costs={"a": 1, "c": 5}).target == "a"
    assert pickle.loads(pickle.dumps(supervisor)).step([]).target == "a"


def test_formulas_are_read_in_the_syntax_of_their_tool() -> None:
    formula = "<>a || <>b && []!c"
    ours = ltlc.compile("(F a | F b) & G !c")
    assert ltlc.compile(formula, syntax="spin").formula == ours.formula
    assert ltlc.Monitor(formula, syntax="spin").step({"a", "c"}) == "violated"
    with pytest.warns(UserWarning, match="unclear-grouping"):
        assert ltlc.Monitor(formula).step({"a", "c"}) == "satisfied"
    assert ltlc.Supervisor("F a", syntax="prefix").plan.labels == ["a"]
    with pytest.raises(ValueError, match="there is no syntax called `owl`"):
        ltlc.compile(formula, syntax="owl")  # type: ignore[arg-type]


def test_how_an_episode_ended_survives_pickling():
    for how, cause in [("terminated", "environment terminated"), ("cut_off", "step limit")]:
        supervisor = ltlc.Supervisor("F a")
        supervisor.step([], **{how: True})
        assert (copy(supervisor).outcome, copy(supervisor).cause) == ("timeout", cause)


def test_a_cost_that_falls_is_progress():
    supervisor = ltlc.Supervisor("F a")
    for left in range(3000, 0, -1):
        supervisor.step([], costs={"a": 10 + left / 30})
    twin = copy(supervisor)
    assert (supervisor.outcome, twin.outcome) == (None, None)
    for _ in range(1100):
        twin.step([])
    assert twin.cause == "no progress"
