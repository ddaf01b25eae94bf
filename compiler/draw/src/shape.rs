//! Plane figures, as pictures and traces show them.

/// A place on the floor: x and y.
pub type Point = [f64; 2];

/// A rectangle along the axes. It holds its lower edges and not its upper ones, so that
/// neighbours share no point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub low: Point,
    /// The corner with the greatest x and y.
    pub high: Point,
}

impl Rect {
    /// Whether `point` lies in the rectangle.
    pub fn contains(&self, point: Point) -> bool {
        (0..2).all(|axis| self.low[axis] <= point[axis] && point[axis] < self.high[axis])
    }

    /// The middle of the rectangle.
    pub fn centre(&self) -> Point {
        [0, 1].map(|axis| (self.low[axis] + self.high[axis]) / 2.0)
    }

    /// Its width and height.
    pub fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    /// How far `point` is from the rectangle; 0 inside it.
    pub fn distance(&self, point: Point) -> f64 {
        let [x, y] = [0, 1].map(|i| point[i] - point[i].clamp(self.low[i], self.high[i]));
        (x * x + y * y).sqrt()
    }

    /// The square that just holds a disc.
    pub fn around(centre: Point, radius: f64) -> Rect {
        Rect { low: centre.map(|c| c - radius), high: centre.map(|c| c + radius) }
    }
}

/// Where a label holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Within `radius` of `centre`.
    Disc {
        /// The middle of the disc.
        centre: Point,
        /// The greatest distance from it.
        radius: f64,
    },
    /// In any of these rectangles, of which there is at least one, and which do not overlap.
    Tiles(Vec<Rect>),
}

fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

impl Shape {
    /// Whether `point` lies in the shape.
    pub fn contains(&self, point: Point) -> bool {
        match self {
            Shape::Disc { centre, radius } => distance(*centre, point) <= *radius,
            Shape::Tiles(tiles) => tiles.iter().any(|tile| tile.contains(point)),
        }
    }

    /// The least distance between a point of this shape and one of the other.
    pub fn gap(&self, other: &Shape) -> f64 {
        let pieces = |shape: &Shape| match shape {
            &Shape::Disc { centre, radius } => vec![(Rect::around(centre, 0.0), radius)],
            Shape::Tiles(tiles) => tiles.iter().map(|&tile| (tile, 0.0)).collect(),
        };
        let gap = |(a, margin): (Rect, f64), &(b, other_margin): &(Rect, f64)| {
            let [x, y] = [0, 1].map(|i| (a.low[i] - b.high[i]).max(b.low[i] - a.high[i]).max(0.0));
            (x.hypot(y) - margin - other_margin).max(0.0)
        };
        let others = pieces(other);
        let gaps = pieces(self).into_iter().flat_map(|a| others.iter().map(move |b| gap(a, b)));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// A disc inside the shape: the shape itself, or the widest that fits one of its tiles.
    pub fn core(&self) -> (Point, f64) {
        match self {
            Shape::Disc { centre, radius } => (*centre, *radius),
            Shape::Tiles(tiles) => tiles
                .iter()
                .map(|tile| (tile.centre(), tile.size()[0].min(tile.size()[1]) / 2.0))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .expect("a shape has a tile"),
        }
    }
}

/// A labelled part of the floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// The label that holds while the robot is here.
    pub label: String,
    /// Where that is.
    pub shape: Shape,
}
