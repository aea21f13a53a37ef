//! What a mod may use.

/// The widest and tallest grid.
pub(crate) const MAX_SIDE: usize = 64;
/// The most slots of a container, or output slots of a machine.
pub(crate) const MAX_SLOTS: usize = MAX_SIDE * MAX_SIDE;
/// The most stacks that one craft makes.
pub(crate) const MAX_OUTPUTS: usize = 256;

/// A machine's speed, and what a game multiplies it by.
pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 0.0001..=1_000_000.0;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// What a mod may use. Every limit but `fuel_between_ticks` is always on, and the defaults suit guests in Rust, C,
/// JavaScript and Python.
///
/// Fuel counts WebAssembly instructions, roughly, and the host's work on a guest's behalf at a
/// like rate. A Rust processor takes a few thousand a call, and a Python one some 100,000.
///
/// ```
/// let mut limits = craftbox::Limits::default();
/// limits.memory_bytes = 32 << 20;
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Fuel for starting an instance, before `init`. Default: 200 million.
    pub fuel_to_instantiate: u64,
    /// Fuel for `init`. Default: 2,000 million.
    pub fuel_per_init: u64,
    /// Fuel for any other call. Default: 50 million.
    pub fuel_per_call: u64,
    /// Fuel for all of a mod's calls in one tick. What does not fit waits for the next.
    /// Default: 100 million.
    pub fuel_per_tick: u64,
    /// Notifications that may wait for a mod's next tick; one more is a fault. Default: 100,000.
    pub backlog: u64,
    /// Linear memory and tables, summed over the mod. Default: 256 MiB.
    pub memory_bytes: u64,
    /// The same, summed over all mods. Read from the runtime's limits only. Default: 4 GiB.
    pub total_memory_bytes: u64,
    /// A guest's call stack. Read from the runtime's limits only. Default: 512 KiB.
    pub stack_bytes: u64,
    /// Resource handles that a guest holds at once. Default: 50,000.
    pub handles: u64,
    /// What one call passes to the host, or one asset. Default: 4 MiB.
    pub bytes_per_call: u64,
    /// Items, recipes and all else that a mod defines. Default: 500,000.
    pub definitions: u64,
    /// What a guest's definitions take on the host. Default: 256 MiB.
    pub definition_bytes: u64,
    /// A mod's storage and timers in one world, its machines' included. Default: 64 MiB.
    pub storage_bytes: u64,
    /// Log output in `init`, and in each tick. The rest is dropped. Default: 16 KiB.
    pub log_bytes_per_tick: u64,
    /// The component file. Default: 64 MiB.
    pub component_bytes: u64,
    /// One TOML or JSON file. Default: 32 MiB.
    pub text_file_bytes: u64,
    /// A package, unpacked. Read from the runtime's limits only. Default: 512 MiB.
    pub package_bytes: u64,
    /// Files in a package. Read from the runtime's limits only. Default: 200,000.
    pub package_files: u64,
    /// Folders within folders in a package. Read from the runtime's limits only. Default: 32.
    pub package_depth: u64,
    /// Faults after which a mod is quarantined. Default: 10.
    pub faults: u64,
    /// How many blocks away from its position a call can read and act, along each axis. Default: 32.
    pub reach: u64,
    /// Blocks, contents and inventories that one call reads. Default: 10,000.
    pub reads_per_call: u64,
    /// Requests to change the world that one call makes, granted or not. Default: 1,000.
    pub requests_per_call: u64,
    /// Events that one call sends. Default: 100.
    pub events_per_call: u64,
    /// Fuel for answering another mod's call of a function. Default: 10 million.
    pub fuel_per_function: u64,
    /// How many functions of mods may be under way, each called by the one before. Default: 16.
    pub function_depth: u64,
    /// The work of compiling the component, estimated beforehand, in units of about a microsecond of one core. One under
    /// 4 MiB gets a share by its size, and one function 1/32. Default: 150 million.
    pub compile_work: u64,
    /// Fuel for all of a mod's calls between two ticks, such as those for players' crafts. Once it is used up, what needs
    /// the mod is refused until the next tick. Default: 0, which means no such limit, since a game need not tick at all.
    pub fuel_between_ticks: u64,
    /// The same for catching machines up with the time that they were away. Default: 2,000 million.
    pub fuel_to_catch_up: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel_to_instantiate: 200_000_000,
            fuel_per_init: 2_000_000_000,
            fuel_per_call: 50_000_000,
            fuel_per_tick: 100_000_000,
            backlog: 100_000,
            memory_bytes: 256 * MIB,
            total_memory_bytes: 4096 * MIB,
            stack_bytes: 512 * KIB,
            handles: 50_000,
            bytes_per_call: 4 * MIB,
            definitions: 500_000,
            definition_bytes: 256 * MIB,
            storage_bytes: 64 * MIB,
            log_bytes_per_tick: 16 * KIB,
            component_bytes: 64 * MIB,
            text_file_bytes: 32 * MIB,
            package_bytes: 512 * MIB,
            package_files: 200_000,
            package_depth: 32,
            faults: 10,
            reach: 32,
            reads_per_call: 10_000,
            requests_per_call: 1000,
            events_per_call: 100,
            fuel_per_function: 10_000_000,
            function_depth: 16,
            compile_work: 150_000_000,
            fuel_between_ticks: 0,
            fuel_to_catch_up: 2_000_000_000,
        }
    }
}
