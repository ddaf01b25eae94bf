//! Reads a world file's own list of labels and rules, and gives the readers of geometry their
//! tables.

use std::ops::Range;

use indexmap::IndexSet;
use ltlc_logic::wording::{list, quote};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::World;

/// The keys that do not depend on the kind of world.
const KEYS: [&str; 5] = ["description", "labels", "exclusive", "one_of", "implies"];

/// A string of a world file, with its place.
pub type Name = Spanned<String>;

/// A mistake in a world file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct WorldError {
    /// The bytes of the file to blame.
    pub span: Range<usize>,
    /// What is wrong there, and what to do.
    pub message: String,
}

impl From<toml::de::Error> for WorldError {
    fn from(error: toml::de::Error) -> Self {
        WorldError { span: error.span().unwrap_or(0..0), message: error.message().to_owned() }
    }
}

/// A syntax error, with its likely cause if its line was pasted from a page or a document.
fn with_cause(mut error: WorldError, source: &str) -> WorldError {
    let before = &source[..source.floor_char_boundary(error.span.start)];
    let line = source[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or("");
    error.message += match line {
        _ if line.contains(['“', '”', '‘', '’']) => {
            "; this line has a curly quote, so type `\"`"
        }
        _ if line.contains('\u{a0}') => "; this line has a no-break space, so type a plain one",
        _ if line.starts_with("```") => "; remove this Markdown fence",
        _ => "",
    };
    error
}

/// The error for a value of a world file.
pub fn mistake<T, S>(place: &Spanned<S>, message: impl Into<String>) -> Result<T, WorldError> {
    Err(WorldError { span: place.span(), message: message.into() })
}

/// A world file that is being read.
pub struct WorldFile<'a> {
    /// What has been read so far.
    pub world: World,
    root: Spanned<DeTable<'a>>,
    pub(super) first_slip: Option<WorldError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declarations {
    labels: Vec<Name>,
    exclusive: Vec<Vec<Name>>,
    one_of: Vec<Spanned<Vec<Name>>>,
    implies: Vec<Spanned<Vec<Name>>>,
}

impl<'a> WorldFile<'a> {
    /// Parses the TOML, and takes the description.
    pub fn open(name: &str, source: &'a str) -> Result<Self, WorldError> {
        #[derive(Deserialize)]
        struct Heading {
            #[serde(default)]
            description: String,
        }
        let world = World { name: name.into(), source: source.into(), ..World::default() };
        let root = DeTable::parse(source).map_err(|error| with_cause(error.into(), source))?;
        let mut file = WorldFile { world, root, first_slip: None };
        file.world.description = file.tables::<Heading>()?.description;
        Ok(file)
    }

    /// The top-level tables that are the fields of `T`.
    pub fn tables<T: DeserializeOwned>(&self) -> Result<T, WorldError> {
        Ok(T::deserialize(Deserializer::from(self.root.clone()))?)
    }

    /// Where the top-level table `name` is, if the file has it.
    pub fn table(&self, name: &str) -> Option<Range<usize>> {
        self.root.get_ref().get(name).map(Spanned::span)
    }

    /// Fails if the file has any table besides these.
    pub fn allow_tables(&self, tables: &[&str]) -> Result<(), WorldError> {
        let known = [&KEYS, tables].concat();
        match self.root.get_ref().keys().find(|key| !known.contains(&&**key.get_ref())) {
            Some(key) => {
                let known = list(known.into_iter().map(quote), "or");
                mistake(key, format!("unknown field {}, expected {known}", quote(key.get_ref())))
            }
            None => Ok(()),
        }
    }

    /// Notes that what stands at `place` would be dropped or misread. That is an error, except in
    /// the world of a stored plan.
    pub fn slip<S>(&mut self, place: &Spanned<S>, message: impl Into<String>) {
        self.first_slip.get_or_insert(WorldError { span: place.span(), message: message.into() });
    }

    /// The items of a list that must have two, as `help` shows.
    pub fn pair<'l, T>(
        &mut self,
        list: &'l Spanned<Vec<T>>,
        help: &str,
    ) -> Result<[&'l T; 2], WorldError> {
        let message =
            || format!("this list needs 2 items and has {}; {help}", list.get_ref().len());
        let [first, second, rest @ ..] = &list.get_ref()[..] else {
            return mistake(list, message());
        };
        if !rest.is_empty() {
            self.slip(list, message());
        }
        Ok([first, second])
    }

    /// The labels with these names, of which no two may be the same.
    pub fn labels<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n Name>,
    ) -> Result<Vec<String>, WorldError> {
        let words = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count()
        };
        let mut labels = IndexSet::new();
        for name in names {
            let label = spelling(name.get_ref());
            if label.trim().is_empty() {
                return mistake(name, "a label needs a name");
            }
            if words(&label) != words(name.get_ref()) {
                let help = "join words with `_`, and put commas between indices";
                self.slip(name, format!("this would be read as `{label}`; {help}"));
            }
            if let Some(label) = labels.replace(label) {
                return mistake(name, format!("`{label}` is listed twice; remove one"));
            }
        }
        Ok(labels.into_iter().collect())
    }

    /// Takes the labels and rules that a file without geometry spells out.
    pub fn declare(&mut self) -> Result<(), WorldError> {
        let Declarations { labels, exclusive, one_of, implies } = self.tables()?;
        if labels.is_empty() {
            let message = "this world has no labels; list them, as in `labels = [\"dock\"]`";
            return Err(WorldError { span: 0..0, message: message.to_owned() });
        }
        let labels = self.labels(&labels)?;
        let all: FxHashSet<&String> = labels.iter().collect();
        let known = |name: &Name| match spelling(name.get_ref()) {
            label if all.contains(&label) => Ok(label),
            label => mistake(name, format!("`{label}` is not in `labels`; add it there")),
        };
        let mut group = |names: &Vec<Name>| {
            self.labels(names)?;
            names.iter().map(known).collect::<Result<Vec<_>, _>>()
        };
        let exclusive = exclusive.iter().map(&mut group).collect::<Result<_, _>>()?;
        let nonempty = |names: &Spanned<Vec<Name>>| match names.get_ref().is_empty() {
            true => mistake(names, "a `one_of` group needs at least one label"),
            false => group(names.get_ref()),
        };
        self.world.one_of = one_of.iter().map(nonempty).collect::<Result<_, _>>()?;
        for names in &implies {
            let help =
                "write a pair for each implication, as in `[[\"a\", \"b\"], [\"a\", \"c\"]]`";
            let [label, implied] = self.pair(names, help)?;
            self.world.implies.push((known(label)?, known(implied)?));
        }
        (self.world.labels, self.world.exclusive) = (labels, exclusive);
        Ok(())
    }

    /// Fails if the file spells out labels or rules, which a simulated world must not.
    pub fn declare_nothing(&self) -> Result<(), WorldError> {
        let Declarations { labels, exclusive, one_of, implies } = self.tables()?;
        let groups = exclusive.iter().chain(one_of.iter().chain(&implies).map(Spanned::get_ref));
        labels.iter().chain(groups.flatten()).next().map_or(Ok(()), |name| {
            mistake(
                name,
                "a simulated world takes its labels and their rules from its geometry; remove \
                 `labels`, `exclusive`, `one_of` and `implies`",
            )
        })
    }
}

/// The one spelling of a label: `room(0, 2)` is `room(0,2)`, while `door 3` keeps its space.
pub fn spelling(label: &str) -> String {
    let is_index = |c: char| c.is_ascii_digit() || c.is_whitespace() || ",-".contains(c);
    match label.trim().strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((_, indices)) if indices.chars().all(is_index) => label.split_whitespace().collect(),
        _ => label.to_owned(),
    }
}
