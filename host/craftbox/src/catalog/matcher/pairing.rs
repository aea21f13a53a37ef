//! Bipartite matching of cells to ingredients, by augmenting paths over bit masks.

/// The ingredients that one cell could meet.
pub(crate) type Mask = u128;
/// The most ingredients of a shapeless or subset recipe.
pub(crate) const MAX_INGREDIENTS: usize = Mask::BITS as usize;

pub(crate) struct Pairing<'a> {
    masks: &'a [Mask],
    ingredients: usize,
    /// The ingredients that have a cell.
    paired: Mask,
    cell_of: [u16; MAX_INGREDIENTS],
}

impl<'a> Pairing<'a> {
    /// Gives every ingredient a cell of its own, if that can be done.
    ///
    /// Cells join in order and never leave, so the cells used are the lowest that will do.
    #[inline]
    pub fn find(masks: &'a [Mask], ingredients: usize) -> Option<Self> {
        let wanted = Mask::MAX >> (MAX_INGREDIENTS - ingredients);
        if masks.len() < ingredients || masks.iter().fold(0, |all, mask| all | mask) != wanted {
            return None;
        }
        let mut pairing = Self { masks, ingredients, paired: 0, cell_of: [0; MAX_INGREDIENTS] };
        for cell in 0..masks.len() {
            if pairing.seat(cell as u16, &mut 0) && pairing.paired == wanted {
                return Some(pairing);
            }
        }
        None
    }

    /// Finds `cell` an ingredient outside `barred`, moving others along if need be.
    /// On failure the pairing is unchanged.
    fn seat(&mut self, cell: u16, barred: &mut Mask) -> bool {
        let mask = self.masks[usize::from(cell)];
        let free = mask & !self.paired & !*barred;
        if free != 0 {
            self.paired |= 1 << free.trailing_zeros();
            self.cell_of[free.trailing_zeros() as usize] = cell;
            return true;
        }
        while mask & !*barred != 0 {
            let ingredient = (mask & !*barred).trailing_zeros() as usize;
            *barred |= 1 << ingredient;
            if self.seat(self.cell_of[ingredient], barred) {
                self.cell_of[ingredient] = cell;
                return true;
            }
        }
        false
    }

    /// Each ingredient's cell, rearranged so that earlier ingredients have the lower cells.
    pub fn lowest(mut self) -> Vec<usize> {
        for ingredient in 0..self.ingredients {
            let own = self.cell_of[ingredient];
            let mut rivals: Vec<_> = (ingredient + 1..self.ingredients)
                .map(|rival| (self.cell_of[rival], rival))
                .filter(|&(cell, _)| cell < own && self.masks[usize::from(cell)] >> ingredient & 1 == 1)
                .collect();
            rivals.sort_unstable();
            for (cell, rival) in rivals {
                // Take the rival's cell if the one given up can be seated among the later ones.
                let mut settled = Mask::MAX >> (MAX_INGREDIENTS - 1 - ingredient);
                self.paired &= !(1 << rival);
                if self.seat(own, &mut settled) {
                    self.cell_of[ingredient] = cell;
                    break;
                }
                self.paired |= 1 << rival;
            }
        }
        self.cell_of[..self.ingredients].iter().map(|&cell| cell.into()).collect()
    }
}
