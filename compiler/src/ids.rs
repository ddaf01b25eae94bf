//! Typed indices into flat vectors.

/// Declares a `u32` index that cannot be mistaken for an index of another kind.
macro_rules! typed_id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $name {
            /// The id of the item at this position.
            $visibility const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position of the item, for use in tables kept beside it.
            $visibility const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use typed_id;
