use craftbox_sdk::prelude::*;

// This registers what the mod adds. A bare name such as `dust` is the mod's own.
craftbox_sdk::init!(|| {
    item("dust").name("Stone Dust");
    recipe("brick", "base:crafting", Structure::Shapeless).row(["4 dust"]).output("base:stone");
    machine("mill").name("Mill").processor("grind");
    processor("grind", grind);
});

/// Says what the mill makes of its slots, or `None` if it makes nothing.
fn grind(slots: &Slots) -> Option<Craft> {
    let slot = slots.find("base:stone")?;
    let count = 1 + context::random(3) as u32;
    Some(Craft::new().consume(slot, 1).produce(Stack::new("dust", count)))
}
