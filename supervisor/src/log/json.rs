//! One line of JSON: a step of a log, or a request to `serve`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::quote;
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::vocabulary::Slot;
use super::{MAX_LINE, Record, Time, Vocabulary, trimmed, truth};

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
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            match error.is_data() {
                true => cause.to_owned(),
                false => format!(
                    "this is not one whole JSON object: {cause} at column {}",
                    error.column()
                ),
            }
        })
    }
}

struct LineVisitor<'a>(&'a mut Vocabulary);

impl<'de> Visitor<'de> for LineVisitor<'_> {
    type Value = Line;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object such as {\"labels\": [\"dock\"]}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Line, A::Error> {
        let (vocabulary, mut line) = (self.0, Line::default());
        let (mut holding, mut stated) = (Letter::new(), Letter::new());
        let (mut values, mut time) = (vec![None; vocabulary.fields.len()], None);
        let (mut has_list, mut is_aside) = (false, false);
        let wrong = |key: &str, what| A::Error::custom(format!("{} must be {what}", quote(key)));
        while let Some(Text(key)) = map.next_key()? {
            let explain = |what| {
                let key = &key;
                move |error: A::Error| {
                    if error.to_string().starts_with("invalid type") {
                        wrong(key, what)
                    } else {
                        error
                    }
                }
            };
            match &*key {
                "labels" => {
                    for Text(name) in
                        map.next_value::<Vec<_>>().map_err(explain("a list of names"))?
                    {
                        if let Some(label) = vocabulary.label(&name).map_err(A::Error::custom)? {
                            holding.insert(label);
                        }
                    }
                    has_list = true;
                }
                "costs" => {
                    line.costs =
                        map.next_value().map_err(explain("an object of numbers or nulls"))?
                }
                "between" => {
                    line.between =
                        map.next_value().map_err(explain("an object of objects of numbers"))?
                }
                "reset" => line.reset = map.next_value().map_err(explain("true or false"))?,
                _ => match vocabulary.slot(&key).map_err(A::Error::custom)? {
                    Some(Slot::Time) => time = Some(map.next_value::<Value>()?),
                    Some(Slot::Field(index)) => {
                        let number = match map.next_value()? {
                            Value::String(text) => {
                                text.trim().parse().ok().filter(|x: &f64| x.is_finite())
                            }
                            other => other.as_f64(),
                        };
                        values[index] = Some(number.ok_or_else(|| wrong(&key, "a number"))?);
                    }
                    Some(Slot::Label(label)) => {
                        // Any other value is some field that happens to share a label's name.
                        let holds = match map.next_value()? {
                            Value::Bool(holds) => Some(holds),
                            Value::String(word) => truth(word.trim()),
                            other => {
                                [false, true].into_iter().find(|&holds| other == f64::from(holds))
                            }
                        };
                        if let Some(holds) = holds {
                            stated.insert(label);
                            if holds {
                                holding.insert(label);
                            }
                        }
                    }
                    None => {
                        is_aside |= key == "format" || key == "outcome";
                        map.next_value::<IgnoredAny>()?;
                    }
                },
            }
        }

        is_aside |= line.reset || line.costs.is_some() || line.between.is_some();
        if !has_list {
            if is_aside && stated.is_empty() && values.iter().all(Option::is_none) {
                return Ok(line);
            } else if !vocabulary.labels.iter().all(|&label| stated.contains(label)) {
                return Err(A::Error::custom(
                    "`labels` is missing; list the labels that hold, or give `[]`",
                ));
            }
        }
        let time = time.and_then(|time| {
            time.as_f64().map(Time::Seconds).or_else(|| Time::parse(time.as_str()?))
        });
        if vocabulary.needs_time && time.is_none() {
            return Err(A::Error::custom(Time::NEEDED));
        }
        let letter = vocabulary.letter(holding, &values).map_err(A::Error::custom)?;
        Ok(Line { record: Some(Record { letter, time }), ..line })
    }
}
