//! Veto hooks and storage: a claim stone keeps others from building, breaking or opening anything
//! in its column of 16 by 16 blocks. Its refusals are translated in `assets/lang`.

use craftbox_sdk::prelude::*;

const STONE: &str = "land_claim:claim_stone";

craftbox_sdk::init!(|| {
    block(STONE).name("Claim Stone");
    recipe("claim_stone", "base:crafting", Structure::Shapeless).row(["base:stone", "base:gold_ingot"]).output(STONE);

    hooks::before_place(|| match (verdict(), claim()) {
        (Verdict::NoObjection, Some(_)) if is_about_stone() => {
            Verdict::Refuse(phrase("this land already has a claim stone", "second-stone", &[]))
        }
        (verdict, _) => verdict,
    });
    // Breaking is one of the actions that this is asked about.
    hooks::access(|_action| verdict());

    // While this mod is disabled, a second stone can be placed on claimed land. It must not touch the first one's claim.
    hooks::after_place(|| {
        if let (true, None, Some(column), Some(actor)) = (is_about_stone(), claim(), column(), context::actor()) {
            storage::set(Scope::Mod, &column, vec![actor.id.cast_signed().into(), actor.name.into()]);
        }
    });
    hooks::after_break(|| {
        let is_claimants = claim().map(|(id, _)| id) == context::builder().map(|builder| builder.id);
        if let (true, Some(column)) = (is_about_stone() && is_claimants, column()) {
            storage::remove(Scope::Mod, &column);
        }
    });
});

fn is_about_stone() -> bool {
    context::block().is_some_and(|block| block == STONE)
}

fn column() -> Option<String> {
    context::position().map(|position| format!("{},{}", position.x.div_euclid(16), position.z.div_euclid(16)))
}

/// The id and name of whoever has claimed this column.
fn claim() -> Option<(u64, String)> {
    match storage::get(Scope::Mod, &column()?)?.as_list()? {
        [Value::Integer(id), Value::Text(name)] => Some((id.cast_unsigned(), name.clone())),
        _ => None,
    }
}

fn verdict() -> Verdict {
    match claim() {
        Some((id, name)) if context::actor().is_none_or(|actor| actor.id != id) => {
            Verdict::Refuse(phrase(format!("this land is {name}'s"), "claimed", &[("owner", &name)]))
        }
        _ => Verdict::NoObjection,
    }
}
