//! One of the `recipe_types` of `content.toml`.

use toml::de::DeValue;

use super::conditions::Conditions;
use super::toml_reader::{Fields, Node, Reader};
use crate::source::definitions::{
    AmountPart, Flag, Form, InputPart, ItemPlace, JsonPath, MappingDef, Name, OutputPart,
};
use crate::value::{HashSet, Id, check_word};

/// Each form and part is tried on every file of the type, so their number needs a bound.
const MAX_LISTED: usize = 64;

/// Bare names take `prefix`.
pub(super) fn read<'t>(
    reader: &mut Reader<'_>,
    recipe_type: Name,
    node: &'t Node<'t>,
    conditions: &mut Conditions<'_>,
    prefix: &str,
) -> Option<MappingDef> {
    let errors_before = reader.report.diagnostics.len();
    let recipe_type = qualified(reader, recipe_type, "minecraft");
    let (mut forms, mut suffixes) = (Vec::new(), HashSet::default());
    for node in one_or_many(reader, Some(node)) {
        let form = match node.get_ref().is_str() {
            true => Some(Form { like: id(reader, node, "minecraft"), ..Form::default() }),
            false => conditions.read(reader, node, |reader, fields| Some(form(reader, node, fields, prefix))),
        };
        if form.as_ref().is_some_and(|form| !suffixes.insert(form.suffix.clone())) {
            reader.bad::<()>(node, "two recipes from one file would have one id", "give each a `suffix` of its own");
        }
        forms.extend(form);
    }
    // Half a mapping would give wrong recipes, and more errors.
    let is_sound = reader.report.diagnostics.len() == errors_before;
    (is_sound && !forms.is_empty()).then_some(MappingDef { recipe_type: recipe_type?, forms })
}

fn one_or_many<'t>(reader: &mut Reader<'_>, node: Option<&'t Node<'t>>) -> &'t [Node<'t>] {
    let Some(node) = node else { return &[] };
    match node.get_ref().as_array() {
        Some(list) if list.len() > MAX_LISTED => {
            reader.bad(node, format!("this list is longer than {MAX_LISTED}"), "use fewer").unwrap_or_default()
        }
        Some(list) => list,
        None => std::slice::from_ref(node),
    }
}

fn qualified(reader: &mut Reader<'_>, name: Name, prefix: &str) -> Option<Name> {
    match Id::qualify(&name.text, prefix) {
        Ok(id) => Some(Name { text: id.to_string(), ..name }),
        Err(error) => {
            let diagnostic = reader.report.error("bad-id", error.to_string());
            diagnostic.at(&name.origin).remedy("an id is `prefix:name` or just `name`, in lower case");
            None
        }
    }
}

fn id(reader: &mut Reader<'_>, node: &Node<'_>, prefix: &str) -> Option<Name> {
    reader.name(node).and_then(|name| qualified(reader, name, prefix))
}

fn word(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Name> {
    let name = reader.name(node)?;
    match check_word(&name.text) {
        Ok(()) => Some(name),
        Err(error) => reader.bad(node, error.to_string(), "write a plain word in lower case"),
    }
}

fn parse_path(reader: &mut Reader<'_>, node: &Node<'_>, text: &str) -> Option<JsonPath> {
    match JsonPath::parse(Name { text: text.trim().into(), origin: reader.origin(node) }) {
        Ok(path) => Some(path),
        Err(cause) => reader.bad(node, format!("this is not a path: {cause}"), "write one such as \"results[].item\""),
    }
}

fn path<'t>(reader: &mut Reader<'_>, node: Option<&'t Node<'t>>) -> Option<JsonPath> {
    let text = reader.text(node?)?;
    parse_path(reader, node?, text)
}

fn path_to_one<'t>(reader: &mut Reader<'_>, node: Option<&'t Node<'t>>) -> Option<JsonPath> {
    match path(reader, node)? {
        path if path.may_give_several() => reader.bad(node?, "this path must lead to one value", "put `[]` in `at`"),
        path => Some(path),
    }
}

fn flag(reader: &mut Reader<'_>, node: Option<&Node<'_>>) -> Option<Flag> {
    let node = node?;
    match node.get_ref() {
        DeValue::Boolean(flag) => Some(Flag::Fixed(*flag)),
        DeValue::String(text) => Some(match text.split_once('=') {
            Some((at, value)) => Flag::Compared {
                at: parse_path(reader, node, at.trim_end_matches('!'))?,
                value: value.trim().into(),
                wants_equal: !at.ends_with('!'),
            },
            None => Flag::Set(parse_path(reader, node, text)?),
        }),
        _ => reader.expected(node, "true, false or a path"),
    }
}

fn form<'t>(reader: &mut Reader<'_>, node: &Node<'_>, fields: &mut Fields<'t>, prefix: &str) -> Form {
    let mut form = Form {
        when: flag(reader, fields.get("when")),
        suffix: fields.get("suffix").and_then(|node| word(reader, node)).map(|name| name.text),
        ..Form::default()
    };
    if let Some(like) = fields.get("like") {
        form.like = id(reader, like, "minecraft");
        form.category = fields.get("category").and_then(|node| id(reader, node, prefix));
        form.mirrored = flag(reader, fields.get("mirrored"));
        form.is_padded = reader.flag(fields.get("padded"));
        let is_shaped = form.like.as_ref().is_none_or(|like| like.text == "minecraft:crafting_shaped");
        if !is_shaped && (form.is_padded || form.mirrored.is_some()) {
            reader.bad::<()>(like, "only a shaped recipe can be `mirrored` or `padded`", "leave that out");
        } else if form.is_padded && form.mirrored.is_some() {
            reader.bad::<()>(like, "a `padded` recipe is never mirrored", "leave out `mirrored`");
        }
        return form;
    }
    let category = reader.required(fields, "category", &reader.origin(node));
    form.category = category.and_then(|node| id(reader, node, prefix));
    let [inputs, needs, outputs, yields, ticks] =
        ["inputs", "needs", "outputs", "yields", "ticks"].map(|key| fields.get(key));
    form.inputs = parts(reader, inputs, input);
    form.outputs = parts(reader, outputs, output);
    [form.needs, form.yields] =
        [needs, yields].map(|list| parts(reader, list, |reader, at, fields| amount(reader, at, fields, prefix)));
    (form.ticks_at, form.default_ticks) = ticks.and_then(|node| duration(reader, node)).unwrap_or_default();
    for (name, node) in reader.entries(fields.get("properties")) {
        form.properties.extend(path_to_one(reader, Some(node)).map(|at| (name.text, at)));
    }
    let ignored = one_or_many(reader, fields.get("ignore"));
    form.ignored = ignored.iter().filter_map(|node| path(reader, Some(node))).collect();
    form.ignored.iter_mut().for_each(|path| path.is_optional = true);

    let is_empty =
        |list: Option<&Node<'_>>| list.is_none_or(|list| list.get_ref().as_array().is_some_and(|l| l.is_empty()));
    if is_empty(inputs) && is_empty(needs) {
        reader.bad::<()>(node, "the mapping reads no inputs", "add `inputs` or `needs`");
    }
    if is_empty(outputs) && is_empty(yields) {
        reader.bad::<()>(node, "the mapping reads no outputs", "add `outputs` or `yields`");
    }
    if ticks.is_none() && form.amounts().any(|part| part.per_tick.is_some()) {
        reader.bad::<()>(node, "an amount is `per_tick`, and the recipes take no time", "add `ticks`");
    }
    form
}

fn duration<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>) -> Option<(Option<JsonPath>, Option<u32>)> {
    match node.get_ref() {
        DeValue::String(_) => Some((path_to_one(reader, Some(node)), None)),
        DeValue::Table(_) => reader.fields(node, |reader, fields| {
            let at = reader.required(fields, "at", &reader.origin(node));
            let (at, default) = (path_to_one(reader, at), reader.number(fields.get("default")));
            let mut at = at?;
            at.is_optional |= default.is_some();
            Some((Some(at), default))
        }),
        _ => Some((None, reader.integer(node))),
    }
}

/// Gives the value of a part's key. A part that is only a path has none.
type Keys<'a, 't> = &'a mut dyn FnMut(&'static str) -> Option<&'t Node<'t>>;

fn parts<'t, T>(
    reader: &mut Reader<'_>,
    list: Option<&'t Node<'t>>,
    read: impl Fn(&mut Reader<'_>, JsonPath, Keys<'_, 't>) -> Option<T>,
) -> Vec<T> {
    let nodes = one_or_many(reader, list);
    let part = |node: &'t Node<'t>| match node.get_ref().is_str() {
        true => path(reader, Some(node)).and_then(|at| read(reader, at, &mut |_| None)),
        false => reader.fields(node, |reader, fields| {
            let at = reader.required(fields, "at", &reader.origin(node));
            let Some(at) = path(reader, at) else {
                fields.allow_any();
                return None;
            };
            read(reader, at, &mut |key| fields.get(key))
        }),
    };
    nodes.iter().filter_map(part).collect()
}

fn item_place(reader: &mut Reader<'_>, at: JsonPath, keys: Keys<'_, '_>) -> ItemPlace {
    ItemPlace { at, item: path_to_one(reader, keys("item")), count: path_to_one(reader, keys("count")) }
}

fn input(reader: &mut Reader<'_>, at: JsonPath, keys: Keys<'_, '_>) -> Option<InputPart> {
    let (place, times) = (item_place(reader, at, keys), path_to_one(reader, keys("times")));
    let keep = flag(reader, keys("keep"));
    let cases = match (keys("by"), keys("cases")) {
        (None, None) => None,
        (Some(node), None) | (None, Some(node)) => reader.bad(node, "`by` and `cases` go together", "write both"),
        (by, cases) => {
            let cases = reader.entries(cases).into_iter();
            let cases = cases.filter_map(|(word, node)| Some((word.text, case(reader, node)?))).collect();
            path_to_one(reader, by).map(|by| (by, cases))
        }
    };
    Some(InputPart { place, times, keep, cases })
}

/// An item or `#tag`. As in the files that it stands in for, a bare name is Minecraft's.
fn case(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Name> {
    let name = reader.name(node)?;
    let (mark, text) = name.text.strip_prefix('#').map_or(("", &*name.text), |tag| ("#", tag));
    let id = qualified(reader, Name { text: text.into(), origin: name.origin.clone() }, "minecraft")?;
    Some(Name { text: format!("{mark}{}", id.text), ..id })
}

fn output(reader: &mut Reader<'_>, at: JsonPath, keys: Keys<'_, '_>) -> Option<OutputPart> {
    let place = item_place(reader, at, keys);
    let (chance, weight) = (keys("chance"), keys("weight"));
    if let Some((chance, _)) = chance.zip(weight) {
        return reader.bad(chance, "an output has a `chance` or a `weight`, not both", "leave one out");
    }
    let chance = path_to_one(reader, chance).unwrap_or_else(|| place.at.then_any_key(&["chance"]));
    Some(OutputPart { place, chance, weight: path_to_one(reader, weight) })
}

fn amount(reader: &mut Reader<'_>, at: JsonPath, keys: Keys<'_, '_>, prefix: &str) -> Option<AmountPart> {
    let of = keys("of").and_then(|node| id(reader, node, prefix));
    let [id, tag, amount, times] = ["id", "tag", "amount", "times"].map(|key| path_to_one(reader, keys(key)));
    let per_tick = flag(reader, keys("per_tick"));
    let Some(kind) = keys("kind") else {
        let diagnostic = reader.report.error("missing-key", "`kind` is missing");
        diagnostic.at(&at.written.origin).remedy("write, for example, `{ at = \"input\", kind = \"fluid\" }`");
        return None;
    };
    let kind = word(reader, kind)?;
    let or_keys = |path: Option<JsonPath>, keys: &[&str]| {
        let mut path = path.unwrap_or_else(|| at.then_any_key(keys));
        path.is_optional = true;
        path
    };
    let id = or_keys(id, &["id", &kind.text]);
    let tag = or_keys(tag, &["tag", &format!("{}Tag", kind.text), &format!("{}_tag", kind.text)]);
    let amount = or_keys(amount, &["amount"]);
    Some(AmountPart { at, of, id, tag, amount, kind, times, per_tick })
}
