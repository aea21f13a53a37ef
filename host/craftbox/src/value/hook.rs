//! The moments at which guests are called.

/// A moment at which a guest may ask to be called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(crate) enum Hook {
    CheckInventory,
    BeforeCraft,
    BeforePlace,
    BeforeBreak,
    Access,
    AfterCraft,
    AfterPlace,
    AfterBreak,
}

impl Hook {
    pub const COUNT: usize = Self::AfterBreak as usize + 1;

    /// Whether its answer can change what happens.
    pub fn decides(self) -> bool {
        self < Self::AfterCraft
    }

    /// Whether refusing is all that it is for.
    pub fn vetoes(self) -> bool {
        self.decides() && self != Self::CheckInventory
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::CheckInventory => "check-inventory",
            Self::BeforeCraft => "before-craft",
            Self::BeforePlace => "before-place",
            Self::BeforeBreak => "before-break",
            Self::Access => "access",
            Self::AfterCraft => "after-craft",
            Self::AfterPlace => "after-place",
            Self::AfterBreak => "after-break",
        }
    }
}
