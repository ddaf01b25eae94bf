//! Places a graph in layers, from top to bottom (Sugiyama, Tagawa and Toda, "Methods for visual
//! understanding of hierarchical system structures", 1981).
//!
//! Nodes take the even layers. An edge has a slot of its own in each layer that it crosses, and its
//! label widens one of those, so that no label lies on a node, on a line or on another label.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::graph::{Edge, Graph};
use crate::shape::Point;

/// How far a loop stands out from its node.
pub(crate) const LOOP: f64 = 26.0;
/// The space between a line and its label.
pub(crate) const LABEL_GAP: f64 = 5.0;
const SLOT_GAP: f64 = 14.0;
const LAYER_GAP: f64 = 12.0;
/// How many times each heuristic goes over the layers.
const SWEEPS: usize = 12;

/// Where everything goes. The top left corner is the origin.
pub(crate) struct Layout {
    pub size: Point,
    /// The centre of each node.
    pub nodes: Vec<Point>,
    pub edges: Vec<Course>,
}

/// The way of one edge.
pub struct Course {
    /// The vertical stretches that it runs along, from its source on. A loop has none.
    pub stretches: Vec<[Point; 2]>,
    /// The middle of the left side of its label.
    pub label: Point,
}

/// A node, or an edge's passage through one layer. The nodes' slots come first, in their order.
#[derive(Default)]
struct Slot {
    layer: usize,
    x: f64,
    /// How far it reaches to either side of `x`.
    left: f64,
    right: f64,
    height: f64,
    /// The slots that it is joined to in the layers next to it.
    above: Vec<usize>,
    below: Vec<usize>,
    /// The height of the labels of a node's loops, which stand one under another.
    loop_labels: f64,
}

/// The room that one edge has been given.
enum Room {
    /// Its slots, from its source on.
    Passages(Vec<usize>),
    /// A place beside its node, under labels of this height.
    Loop { under: f64 },
}

/// How far down a layer lies.
struct Band {
    top: f64,
    bottom: f64,
}

#[derive(Clone, Copy)]
enum Sweep {
    Down,
    Up,
}

impl Graph {
    pub(crate) fn layout(&self) -> Layout {
        let nodes = self.nodes.iter().zip(self.ranks()).map(|(node, rank)| {
            let [across, down] = node.radii();
            let height = 2.0 * down;
            Slot { layer: 2 * rank, left: across, right: across, height, ..Slot::default() }
        });
        let mut slots: Vec<_> = nodes.collect();
        let rooms: Vec<_> = self.edges.iter().map(|edge| make_room(edge, &mut slots)).collect();

        let layers = layers(&mut slots);
        spread(&layers, &mut slots);
        straighten(&layers, &rooms, &mut slots);
        let left = slots.iter().map(|slot| slot.x - slot.left).fold(f64::MAX, f64::min);
        slots.iter_mut().for_each(|slot| slot.x -= left);
        let width = slots.iter().map(|slot| slot.x + slot.right).fold(0.0, f64::max);

        let bands = bands(&layers, &slots);
        let courses = self.edges.iter().zip(&rooms);
        Layout {
            size: [width, bands.last().map_or(0.0, |band| band.bottom)],
            nodes: slots[..self.nodes.len()].iter().map(|slot| slot.centre(&bands)).collect(),
            edges: courses.map(|(edge, room)| course(edge, room, &slots, &bands)).collect(),
        }
    }

    /// The longest way to each node, without the edges that a depth-first search finds to go back.
    fn ranks(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), (), usize>::default();
        self.nodes.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(self.edges.iter().map(|edge| (edge.source, edge.target)));
        let (mut search, mut finished) = (DfsPostOrder::empty(&graph), Vec::new());
        for root in graph.node_indices() {
            search.move_to(root);
            finished.extend(std::iter::from_fn(|| search.next(&graph)));
        }
        let (mut ranks, mut is_placed) = (vec![0; self.nodes.len()], vec![false; self.nodes.len()]);
        for &node in finished.iter().rev() {
            is_placed[node.index()] = true;
            let successors = graph.neighbors(node).map(NodeIndex::index);
            for next in successors.filter(|&next| !is_placed[next]) {
                ranks[next] = ranks[next].max(ranks[node.index()] + 1);
            }
        }
        ranks
    }
}

impl Slot {
    fn centre(&self, bands: &[Band]) -> Point {
        let Band { top, bottom } = bands[self.layer];
        [self.x, (top + bottom) / 2.0]
    }
}

/// Gives an edge a slot in each layer between its ends, the first with room for its label. A loop
/// widens the slot of its node.
fn make_room(edge: &Edge, slots: &mut Vec<Slot>) -> Room {
    let [width, height] = edge.label.size();
    if edge.source == edge.target {
        let node = &mut slots[edge.source];
        let under = node.loop_labels;
        node.loop_labels += height;
        node.right = node.right.max(node.left + LOOP + LABEL_GAP + width);
        node.height = node.height.max(node.loop_labels);
        return Room::Loop { under };
    }
    // The ends of an edge never have the same rank, so there is a layer between them.
    let (from, to) = (slots[edge.source].layer, slots[edge.target].layer);
    let layers: Vec<_> =
        if from < to { (from + 1..to).collect() } else { (to + 1..from).rev().collect() };
    let passages: Vec<_> = (slots.len()..).take(layers.len()).collect();
    slots.extend(layers.into_iter().map(|layer| Slot { layer, ..Slot::default() }));
    let first = &mut slots[passages[0]];
    (first.right, first.height) = (LABEL_GAP + width, height);
    for &[a, b] in [&[edge.source], &passages[..], &[edge.target]].concat().array_windows() {
        let [upper, lower] = if from < to { [a, b] } else { [b, a] };
        slots[upper].below.push(lower);
        slots[lower].above.push(upper);
    }
    Room::Passages(passages)
}

/// The slots of each layer, in order of the mean position of their neighbours, to lessen crossings.
fn layers(slots: &mut [Slot]) -> Vec<Vec<usize>> {
    let mut layers = vec![Vec::new(); slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0)];
    slots.iter().enumerate().for_each(|(index, slot)| layers[slot.layer].push(index));
    for (sweep, layer) in sweeps(layers.len()) {
        let pull = |slot: &Slot| {
            let visited = match sweep {
                Sweep::Down => &slot.above,
                Sweep::Up => &slot.below,
            };
            mean_x(slots, visited.iter()).unwrap_or(slot.x)
        };
        layers[layer].sort_by(|&a, &b| pull(&slots[a]).total_cmp(&pull(&slots[b])));
        let middle = layers[layer].len() as f64 / 2.0;
        for (position, &index) in layers[layer].iter().enumerate() {
            slots[index].x = position as f64 - middle;
        }
    }
    layers
}

/// Slots that lie side by side and move as one.
struct Block {
    /// The sum of how far each would like to move.
    pull: f64,
    size: usize,
}

impl Block {
    fn shift(&self) -> f64 {
        self.pull / self.size as f64
    }
}

/// Moves each slot as near to its neighbours as the order of its layer allows. Slots that would
/// overlap move as one block, to their mean (pooling adjacent violators).
fn spread(layers: &[Vec<usize>], slots: &mut [Slot]) {
    for (_, layer) in sweeps(layers.len()) {
        let (mut packed, mut blocks, mut end) = (Vec::new(), Vec::<Block>::new(), 0.0);
        for slot in layers[layer].iter().map(|&index| &slots[index]) {
            let x = end + slot.left;
            end = x + slot.right + SLOT_GAP;
            packed.push(x);
            let wanted = mean_x(slots, slot.above.iter().chain(&slot.below)).unwrap_or(slot.x);
            let mut block = Block { pull: wanted - x, size: 1 };
            while let Some(left) = blocks.pop_if(|left| left.shift() > block.shift()) {
                block = Block { pull: block.pull + left.pull, size: block.size + left.size };
            }
            blocks.push(block);
        }
        let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift(), block.size));
        for ((&index, x), shift) in layers[layer].iter().zip(packed).zip(shifts) {
            slots[index].x = x + shift;
        }
    }
}

/// Lines up the passages of each edge, in runs that are as long as their neighbours leave room for.
fn straighten(layers: &[Vec<usize>], rooms: &[Room], slots: &mut [Slot]) {
    let (mut to_left, mut to_right) = (vec![None; slots.len()], vec![None; slots.len()]);
    for &[left, right] in layers.iter().flat_map(|layer| layer.array_windows()) {
        (to_right[left], to_left[right]) = (Some(right), Some(left));
    }
    let leeway = |slots: &[Slot], index: usize| {
        let own = &slots[index];
        let after = |left: usize| slots[left].x + slots[left].right + SLOT_GAP + own.left;
        let before = |right: usize| slots[right].x - slots[right].left - SLOT_GAP - own.right;
        let least = to_left[index].map_or(f64::MIN, after);
        [least, to_right[index].map_or(f64::MAX, before).max(least)]
    };
    for room in std::iter::repeat_n(rooms, SWEEPS).flatten() {
        let Room::Passages(passages) = room else { continue };
        let mut rest = &passages[..];
        while let Some(&first) = rest.first() {
            let (mut length, [mut least, mut most]) = (1, leeway(slots, first));
            while let Some([low, high]) = rest.get(length).map(|&next| leeway(slots, next))
                && low <= most
                && least <= high
            {
                (length, least, most) = (length + 1, least.max(low), most.min(high));
            }
            let run;
            (run, rest) = rest.split_at(length);
            let x = mean_x(slots, run.iter()).unwrap_or(least).clamp(least, most);
            run.iter().for_each(|&index| slots[index].x = x);
        }
    }
}

fn bands(layers: &[Vec<usize>], slots: &[Slot]) -> Vec<Band> {
    let (mut bands, mut top) = (Vec::new(), 0.0);
    for layer in layers {
        let (mut height, mut widest_shift) = (0.0_f64, 0.0_f64);
        for slot in layer.iter().map(|&index| &slots[index]) {
            height = height.max(slot.height);
            for &below in &slot.below {
                widest_shift = widest_shift.max((slot.x - slots[below].x).abs());
            }
        }
        bands.push(Band { top, bottom: top + height });
        // A line that moves far to the side needs room to bend.
        top += height + LAYER_GAP + widest_shift.sqrt() * 1.5;
    }
    bands
}

fn course(edge: &Edge, room: &Room, slots: &[Slot], bands: &[Band]) -> Course {
    let source = &slots[edge.source];
    match room {
        Room::Loop { under } => {
            let [x, y] = source.centre(bands);
            let y = y + under + (edge.label.size()[1] - source.loop_labels) / 2.0;
            Course { stretches: Vec::new(), label: [x + source.left + LOOP + LABEL_GAP, y] }
        }
        Room::Passages(passages) => {
            let goes_down = source.layer < slots[edge.target].layer;
            let stretch = |&index: &usize| {
                let Slot { x, layer, .. } = slots[index];
                let Band { top, bottom } = bands[layer];
                if goes_down { [[x, top], [x, bottom]] } else { [[x, bottom], [x, top]] }
            };
            let [x, y] = slots[passages[0]].centre(bands);
            Course { stretches: passages.iter().map(stretch).collect(), label: [x + LABEL_GAP, y] }
        }
    }
}

/// The layers downwards and upwards by turns.
fn sweeps(layers: usize) -> impl Iterator<Item = (Sweep, usize)> {
    let sweep = move |turn: usize| {
        (0..layers).map(move |step| match turn % 2 {
            0 => (Sweep::Down, step),
            _ => (Sweep::Up, layers - 1 - step),
        })
    };
    (0..=SWEEPS).flat_map(sweep)
}

/// The mean position of some slots, unless there are none.
fn mean_x<'a>(slots: &[Slot], some: impl Iterator<Item = &'a usize> + Clone) -> Option<f64> {
    let count = some.clone().count();
    (count > 0).then(|| some.map(|&index| slots[index].x).sum::<f64>() / count as f64)
}
