//! One line of JSON: a step of a log, or a request to `serve`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use ltlc_compiler::diagnostic::quote;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::event::Record;
use crate::line::{MAX_LINE, trimmed};
use crate::step::{Step, Value};
use crate::vocabulary::{Slot, Vocabulary};

pub(crate) const IS_ARRAY: &str = "this is a JSON array, and a log in JSON has one object on each \
                                   line; `jq -c '.[]'` converts it";

/// How far into nested objects a label is looked for.
const MAX_DEPTH: usize = 8;

/// What each label costs to reach; `None` if it is out of reach.
pub type Prices = BTreeMap<String, Option<f64>>;

/// What a line says.
#[derive(Debug, Default)]
pub struct Line {
    /// Its step. It has none if it only sets costs, resets, or opens or closes a trace.
    pub record: Option<Record>,
    /// Whether a new run begins here.
    pub reset: bool,
    /// The costs from where the robot is.
    pub costs: Option<Prices>,
    /// The costs from each label.
    pub between: Option<BTreeMap<String, Prices>>,
    /// The steps that one unit of cost takes; NaN if what is given is no number.
    pub pace: Option<f64>,
    /// Why the rest may not be what the line means. That is an error, except in a line that has
    /// been acted on already, and so is part of a mission's history whatever it meant.
    pub objection: Option<String>,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Vocabulary {
    /// Reads a line, or says what is wrong with it.
    pub fn parse(&mut self, line: &[u8]) -> Result<Line, String> {
        if line.len() > MAX_LINE {
            return Err(format!("the line is longer than {} MB", MAX_LINE >> 20));
        }
        let text = str::from_utf8(trimmed(line)).or(Err("the line is not UTF-8 text"))?;
        let mut json = serde_json::Deserializer::from_str(text);
        let parsed =
            json.deserialize_map(LineVisitor(self)).and_then(|line| json.end().map(|()| line));
        parsed.map_err(|error| {
            let (message, column) = (error.to_string(), error.column());
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let hint = match text {
                _ if error.is_data() => return cause.to_owned(),
                _ if text.contains('\0') => "; it has NUL bytes, as after a power cut or in UTF-16",
                _ if text.contains('\r') => "; its lines end in a lone carriage return",
                "{" => "; a log has each object on one line, as `jq -c .` writes them",
                _ if text.contains("Infinity") => "; JSON has no Infinity, so write \"inf\"",
                _ if text.contains("NaN") => "; JSON has no NaN",
                _ if text.contains(['\'', '“', '”']) => "; JSON takes only plain double quotes",
                _ => "",
            };
            format!("this is not one whole JSON object: {cause} at column {column}{hint}")
        })
    }
}

/// The text of a string, or else the value as it is written.
fn text_of(json: &str) -> Cow<'_, str> {
    match json.starts_with('"') {
        true => serde_json::from_str(json).map_or(json.into(), |Text(text)| text),
        false => json.into(),
    }
}

struct LineVisitor<'a>(&'a mut Vocabulary);

impl<'de> Visitor<'de> for LineVisitor<'_> {
    type Value = Line;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object such as {\"labels\": [\"dock\"]}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Line, A::Error> {
        let (mut step, mut line, mut shape) =
            (Step::new(self.0), Line::default(), Shape::default());
        while let Some(Text(key)) = map.next_key()? {
            let explain = |what| {
                let key = &key;
                move |error: A::Error| match error.to_string().starts_with("invalid type") {
                    true => A::Error::custom(format!("{} must be {what}", quote(key))),
                    false => error,
                }
            };
            match &*key {
                "labels" => {
                    let names: Vec<Text> = map.next_value().map_err(explain("a list of names"))?;
                    names.iter().try_for_each(|name| step.list(&name.0)).map_err(Error::custom)?;
                    shape.has_list = true;
                }
                "costs" => {
                    line.costs =
                        map.next_value().map_err(explain("an object of numbers or nulls"))?
                }
                "between" => {
                    line.between =
                        map.next_value().map_err(explain("an object of objects of numbers"))?
                }
                "pace" if !is_declared(step.vocabulary, "pace") => {
                    let json = map.next_value::<&RawValue>()?.get();
                    line.pace = (json != "null").then(|| json.parse().unwrap_or(f64::NAN));
                }
                "reset" if !is_declared(step.vocabulary, "reset") => {
                    line.reset = map.next_value().map_err(explain("true or false"))?
                }
                _ => {
                    let json = map.next_value::<&RawValue>()?.get();
                    shape.read(&mut step, key, json).map_err(Error::custom)?;
                }
            }
        }
        shape.finish(step, line).map_err(Error::custom)
    }
}

fn is_declared(vocabulary: &mut Vocabulary, name: &str) -> bool {
    matches!(vocabulary.slot(name), Ok(Slot::Label(_) | Slot::Field(_)))
}

/// What a line has besides its step, which tells whether it is meant to have one.
#[derive(Default)]
struct Shape<'a> {
    has_list: bool,
    opens_trace: bool,
    closes_trace: bool,
    /// The last unknown key that has a list of names, and the last that has an object.
    other_list: Option<Cow<'a, str>>,
    object: Option<Cow<'a, str>>,
}

impl<'a> Shape<'a> {
    fn read(&mut self, step: &mut Step, key: Cow<'a, str>, json: &str) -> Result<(), String> {
        let slot = step.vocabulary.slot(&key)?;
        if slot == step.vocabulary.time_slot {
            step.date(text_of(json).trim())?;
        }
        if !matches!(slot, Slot::Time | Slot::Unknown) {
            step.fill(slot, &key, Value::Text(text_of(json).trim()))?;
        }
        if matches!(slot, Slot::Near(_) | Slot::Unknown) {
            self.opens_trace |= key == "format";
            self.closes_trace |= key == "outcome";
            // A trace's subgoal names labels, but does not say that they hold.
            if json.starts_with('{') && !(self.has_list && key == "subgoal") {
                Nested { vocabulary: step.vocabulary, outer: &key, depth: 1 }.search(json);
                self.object = Some(key);
            } else if json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('"'))
            {
                self.other_list = Some(key);
            }
        }
        Ok(())
    }

    fn finish(self, mut step: Step, line: Line) -> Result<Line, String> {
        let with_hint = |missing: String| match &self.object {
            Some(key) if missing.contains("is missing") => {
                format!("{missing}. Nested objects, such as {}, are not read", quote(key))
            }
            _ => missing,
        };
        if !self.has_list {
            let missing =
                || "`labels` is missing; list the labels that hold, or give `[]`".to_owned();
            let is_aside =
                line.reset || line.costs.is_some() || line.between.is_some() || line.pace.is_some();
            if (is_aside || self.opens_trace || self.closes_trace) && step.is_blank() {
                if let Some(key) = self.other_list.as_ref().filter(|_| !self.opens_trace) {
                    step.object(format!(
                        "`labels` is missing; if {} is that, rename it",
                        quote(key)
                    ));
                }
                return Ok(Line { objection: step.take_objection(), ..line });
            } else if !step.vocabulary.labels.iter().all(|&label| step.states(label)) {
                return Err(step.take_objection().unwrap_or_else(|| with_hint(missing())));
            }
        }
        if line.reset {
            step.object(
                "`reset` begins a new run only on a line of its own; if it is one of the robot's \
                 signals, rename it, or declare it in the spec"
                    .to_owned(),
            );
        }
        let record = Some(step.record().map_err(with_hint)?);
        Ok(Line { record, objection: step.take_objection(), ..line })
    }
}

/// Looks through an object for a label that is true there, where it is not read.
struct Nested<'a> {
    vocabulary: &'a mut Vocabulary,
    outer: &'a str,
    depth: usize,
}

impl Nested<'_> {
    fn search(self, json: &str) {
        _ = serde_json::Deserializer::from_str(json).deserialize_map(self);
    }
}

impl<'de> Visitor<'de> for Nested<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Nested { vocabulary, outer, depth } = self;
        while let Some((Text(key), json)) = map.next_entry::<_, &RawValue>()? {
            let path = || format!("{outer}.{key}");
            let mut is_label = |name: &str| match vocabulary.slot(name) {
                Ok(Slot::Label(label)) => vocabulary.relevant.contains(label),
                slot => matches!(slot, Ok(Slot::Derived(_))),
            };
            match json.get() {
                "true" | "1" | "\"true\"" if is_label(&key) || is_label(&path()) => {
                    let message = format!(
                        "{} is not read as a label: nested objects are passed over",
                        quote(&path())
                    );
                    vocabulary.warnings.add(&path(), || message);
                }
                json if json.starts_with('{') && depth < MAX_DEPTH => {
                    Nested { vocabulary, outer: &path(), depth: depth + 1 }.search(json);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
