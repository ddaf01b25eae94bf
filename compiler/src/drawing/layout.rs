//! Places a graph in layers, from top to bottom (Sugiyama, Tagawa and Toda, "Methods for visual
//! understanding of hierarchical system structures", 1981).
//!
//! Nodes take the even layers. An edge has a slot of its own in each layer that it crosses, and its
//! label widens one of those, so that no label lies on a node, on a line or on another label.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The advance of one character of the monospaced font, and the height of one line of it.
pub(super) const CHARACTER: Point = [7.3, 15.0];
/// How far a loop stands out from its node.
pub(super) const LOOP: f64 = 26.0;
/// The space between a line and its label.
pub(super) const LABEL_GAP: f64 = 5.0;
const SLOT_GAP: f64 = 14.0;
const LAYER_GAP: f64 = 12.0;
const SWEEPS: usize = 12;

pub(super) type Point = [f64; 2];

/// Node 0 is the start.
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub(super) struct Node {
    pub text: Text,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Circle,
    DoubleCircle,
    Box,
    DoubleBox,
}

pub(super) struct Edge {
    pub source: usize,
    pub target: usize,
    pub label: Text,
}

/// A text in lines that are short enough to draw.
pub(super) struct Text(pub Vec<String>);

impl Text {
    pub fn new(text: &str) -> Self {
        const COLUMNS: usize = 26;
        const MOST_LINES: usize = 8;
        let mut lines: Vec<String> = Vec::new();
        let is_long = text.width() > COLUMNS && text.contains('&');
        // An operator stays with the word after it, and in a long sum each product starts a line.
        let joined = text.replace("& ", "&\u{a0}").replace("| ", "|\u{a0}");
        for word in
            joined.split(' ').filter(|word| !word.is_empty()).map(|word| shorten(word, 2 * COLUMNS))
        {
            let is_full = lines.len() == MOST_LINES;
            match lines.last_mut() {
                Some(line)
                    if line.width() + 1 + word.width() <= COLUMNS
                        && !(is_long && word.starts_with('|')) =>
                {
                    *line += &format!(" {word}")
                }
                _ if is_full => {
                    lines.push("…".into());
                    break;
                }
                _ => lines.push(word),
            }
        }
        Self(lines)
    }

    pub fn size(&self) -> Point {
        let columns = self.0.iter().map(|line| line.width()).max().unwrap_or(0);
        [columns as f64 * CHARACTER[0], self.0.len() as f64 * CHARACTER[1]]
    }
}

fn shorten(word: &str, most: usize) -> String {
    let mut characters =
        word.chars().map(|c| if c == '\u{a0}' || c.width().is_none() { ' ' } else { c });
    let short: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { short + "…" } else { short }
}

impl Node {
    pub fn new(text: &str, shape: Shape) -> Self {
        Self { text: Text::new(text), shape }
    }

    pub fn is_round(&self) -> bool {
        matches!(self.shape, Shape::Circle | Shape::DoubleCircle)
    }

    /// Half its width and half its height.
    pub fn radii(&self) -> Point {
        let [width, height] = self.text.size();
        if self.is_round() { [17.0; 2] } else { [width / 2.0 + 12.0, height / 2.0 + 9.0] }
    }
}

impl Edge {
    pub fn new(source: usize, target: usize, label: &str) -> Self {
        Self { source, target, label: Text::new(label) }
    }
}

/// Where everything goes. The top left corner is the origin.
pub(super) struct Layout {
    pub size: Point,
    /// The centre of each node.
    pub nodes: Vec<Point>,
    pub edges: Vec<Course>,
}

/// The way of one edge.
pub(super) struct Course {
    /// The vertical stretches that it runs along, from its source on. A loop has none.
    pub stretches: Vec<[Point; 2]>,
    /// The middle of the left side of its label.
    pub label: Point,
}

/// A node, or an edge's passage through one layer.
#[derive(Default)]
struct Slot {
    layer: usize,
    /// How far it reaches to the left and to the right of `x`.
    reach: [f64; 2],
    height: f64,
    x: f64,
    /// The slots that it is joined to, in the layer above and in the layer below.
    neighbours: [Vec<usize>; 2],
}

impl Graph {
    pub fn layout(&self) -> Layout {
        let mut slots: Vec<_> = (self.nodes.iter().zip(self.ranks()))
            .map(|(node, rank)| Slot {
                layer: 2 * rank,
                reach: [node.radii()[0]; 2],
                height: 2.0 * node.radii()[1],
                ..Slot::default()
            })
            .collect();
        // How far below its node's centre each loop's label starts, where a node has several.
        let mut loop_heights = vec![0.0; self.nodes.len()];
        let mut passages = Vec::new();
        for edge in &self.edges {
            passages.push((add_passages(edge, &mut slots), loop_heights[edge.source]));
            if edge.source == edge.target {
                let ([width, height], slot) = (edge.label.size(), &mut slots[edge.source]);
                loop_heights[edge.source] += height;
                slot.reach[1] = slot.reach[1].max(slot.reach[0] + LOOP + LABEL_GAP + width);
                slot.height = slot.height.max(loop_heights[edge.source]);
            }
        }

        let mut layers =
            vec![Vec::new(); slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0)];
        slots.iter().enumerate().for_each(|(index, slot)| layers[slot.layer].push(index));
        order(&mut layers, &mut slots);
        spread(&layers, &mut slots);
        straighten(&layers, passages.iter().map(|(passages, _)| &passages[..]), &mut slots);
        let left = slots.iter().map(|slot| slot.x - slot.reach[0]).fold(f64::MAX, f64::min);
        slots.iter_mut().for_each(|slot| slot.x -= left);
        let width = slots.iter().map(|slot| slot.x + slot.reach[1]).fold(0.0, f64::max);

        let (mut bands, mut top) = (Vec::new(), 0.0);
        for layer in &layers {
            let height = layer.iter().map(|&index| slots[index].height).fold(0.0, f64::max);
            bands.push([top, top + height]);
            // A line that moves far to the side needs room to bend.
            let onward = |&index: &usize| {
                slots[index].neighbours[1].iter().map(move |&below| (index, below))
            };
            let shifts = layer
                .iter()
                .flat_map(onward)
                .map(|(index, below)| (slots[index].x - slots[below].x).abs());
            top += height + LAYER_GAP + shifts.fold(0.0, f64::max).sqrt() * 1.5;
        }
        let centre =
            |index: usize| [slots[index].x, bands[slots[index].layer].iter().sum::<f64>() / 2.0];
        let course = |(edge, (passages, above)): (&Edge, &(Vec<usize>, f64))| {
            let goes_down = slots[edge.source].layer < slots[edge.target].layer;
            let stretch = |&index: &usize| {
                let [top, bottom] = bands[slots[index].layer].map(|y| [slots[index].x, y]);
                if goes_down { [top, bottom] } else { [bottom, top] }
            };
            let [x, y] = centre(*passages.first().unwrap_or(&edge.source));
            let label = match passages[..] {
                [] => [
                    x + slots[edge.source].reach[0] + LOOP,
                    y + above + (edge.label.size()[1] - loop_heights[edge.source]) / 2.0,
                ],
                _ => [x, y],
            };
            Course {
                stretches: passages.iter().map(stretch).collect(),
                label: [label[0] + LABEL_GAP, label[1]],
            }
        };
        Layout {
            size: [width, bands.last().map_or(0.0, |band| band[1])],
            nodes: (0..self.nodes.len()).map(centre).collect(),
            edges: self.edges.iter().zip(&passages).map(course).collect(),
        }
    }

    /// The longest way to each node, leaving out the edges that a depth-first search finds to go back.
    fn ranks(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), (), usize>::default();
        self.nodes.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(self.edges.iter().map(|edge| (edge.source, edge.target)));
        let (mut search, mut finished) = (DfsPostOrder::empty(&graph), Vec::new());
        for root in graph.node_indices() {
            search.move_to(root);
            finished.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
        }
        let (mut ranks, mut is_placed) = (vec![0; self.nodes.len()], vec![false; self.nodes.len()]);
        for &node in finished.iter().rev() {
            is_placed[node] = true;
            for next in
                graph.neighbors(node.into()).map(NodeIndex::index).filter(|&next| !is_placed[next])
            {
                ranks[next] = ranks[next].max(ranks[node] + 1);
            }
        }
        ranks
    }
}

/// Gives an edge a slot in each layer between its ends, the first with room for its label.
fn add_passages(edge: &Edge, slots: &mut Vec<Slot>) -> Vec<usize> {
    let (from, to) = (slots[edge.source].layer, slots[edge.target].layer);
    let layers: Vec<_> =
        if from < to { (from + 1..to).collect() } else { (to + 1..from).rev().collect() };
    let passages: Vec<_> = (slots.len()..).take(layers.len()).collect();
    slots.extend(layers.into_iter().map(|layer| Slot { layer, ..Slot::default() }));
    if let Some(&first) = passages.first() {
        let [width, height] = edge.label.size();
        (slots[first].reach[1], slots[first].height) = (LABEL_GAP + width, height);
        for &[a, b] in [&[edge.source], &passages[..], &[edge.target]].concat().array_windows() {
            let [upper, lower] = if from < to { [a, b] } else { [b, a] };
            slots[upper].neighbours[1].push(lower);
            slots[lower].neighbours[0].push(upper);
        }
    }
    passages
}

/// Orders each layer by the mean position of its slots' neighbours, to lessen crossings.
fn order(layers: &mut [Vec<usize>], slots: &mut [Slot]) {
    for (side, layer) in sweeps(layers.len()) {
        layers[layer].sort_by(|&a, &b| pull(slots, a, &[side]).total_cmp(&pull(slots, b, &[side])));
        let middle = layers[layer].len() as f64 / 2.0;
        (0..)
            .zip(&layers[layer])
            .for_each(|(position, &index)| slots[index].x = f64::from(position) - middle);
    }
}

/// Moves each slot as near to its neighbours as the order of its layer allows. Slots that would
/// overlap move as one block, to their mean (pooling adjacent violators).
fn spread(layers: &[Vec<usize>], slots: &mut [Slot]) {
    for (_, layer) in sweeps(layers.len()) {
        let (mut offsets, mut blocks, mut end) = (Vec::new(), Vec::<(f64, usize)>::new(), 0.0);
        for &index in &layers[layer] {
            let offset = end + slots[index].reach[0];
            end = offset + slots[index].reach[1] + SLOT_GAP;
            offsets.push(offset);
            let (mut sum, mut size) = (pull(slots, index, &[0, 1]) - offset, 1);
            while let Some(left) = blocks.pop_if(|left| left.0 / left.1 as f64 > sum / size as f64)
            {
                (sum, size) = (sum + left.0, size + left.1);
            }
            blocks.push((sum, size));
        }
        let shifts =
            blocks.iter().flat_map(|&(sum, size)| std::iter::repeat_n(sum / size as f64, size));
        for ((&index, offset), shift) in layers[layer].iter().zip(offsets).zip(shifts) {
            slots[index].x = offset + shift;
        }
    }
}

/// Lines up the passages of each edge, in runs that are as long as their neighbours leave room for.
fn straighten<'a>(
    layers: &[Vec<usize>],
    edges: impl Iterator<Item = &'a [usize]> + Clone,
    slots: &mut [Slot],
) {
    let mut beside = vec![[None; 2]; slots.len()];
    for &[left, right] in layers.iter().flat_map(|layer| layer.array_windows()) {
        (beside[left][1], beside[right][0]) = (Some(right), Some(left));
    }
    let room = |slots: &[Slot], index: usize| {
        let ([left, right], own) =
            (beside[index].map(|other| other.map(|other| &slots[other])), slots[index].reach);
        let least = left.map_or(f64::MIN, |left: &Slot| left.x + left.reach[1] + SLOT_GAP + own[0]);
        [
            least,
            right.map_or(f64::MAX, |right| right.x - right.reach[0] - SLOT_GAP - own[1]).max(least),
        ]
    };
    for mut rest in std::iter::repeat_n(edges, SWEEPS).flatten() {
        while !rest.is_empty() {
            let (mut length, [mut least, mut most]) = (1, room(slots, rest[0]));
            while let Some([low, high]) = rest.get(length).map(|&next| room(slots, next))
                && low <= most
                && least <= high
            {
                (length, least, most) = (length + 1, least.max(low), most.min(high));
            }
            let mean =
                rest[..length].iter().map(|&index| slots[index].x).sum::<f64>() / length as f64;
            rest[..length].iter().for_each(|&index| slots[index].x = mean.clamp(least, most));
            rest = &rest[length..];
        }
    }
}

/// The layers downwards and upwards by turns, each with the side that was just visited.
fn sweeps(layers: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..=SWEEPS).flat_map(move |sweep| {
        (0..layers).map(move |step| if sweep % 2 == 0 { (0, step) } else { (1, layers - 1 - step) })
    })
}

/// The mean position of a slot's neighbours on some sides, or its own if it has none.
fn pull(slots: &[Slot], index: usize, sides: &[usize]) -> f64 {
    let neighbours = sides.iter().flat_map(|&side| &slots[index].neighbours[side]);
    match neighbours.clone().count() {
        0 => slots[index].x,
        count => neighbours.map(|&other| slots[other].x).sum::<f64>() / count as f64,
    }
}
