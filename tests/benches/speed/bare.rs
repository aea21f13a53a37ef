//! The Gold Pan's export, called with nothing of craftbox around it. Fuel is on, the arguments are borrowed, and the
//! answer goes unchecked.

use wasmtime::component::types::{ComponentItem, Type};
use wasmtime::component::{
    Component, ComponentType, Linker, Lower, Resource, ResourceAny, ResourceType, TypedFunc, Val,
};
use wasmtime::{Config, Engine, Store, StoreContextMut};

use self::wit::craftbox::mods::types::{Content, Craft, Node, Stack};
use crate::pan::DROPS;

mod wit {
    wasmtime::component::bindgen!({ path: "../wit", world: "imports" });
}

#[derive(ComponentType, Lower)]
#[component(record)]
struct Lent {
    item: &'static str,
    count: u32,
    data: &'static [Node],
}

type Process = TypedFunc<(&'static str, &'static [Option<Lent>]), (Option<Craft>,)>;

pub struct Bare {
    /// Holds the next roll.
    store: Store<u64>,
    process: Process,
}

fn drops() -> Vec<Node> {
    let weights = DROPS.map(|(item, weight)| Node { key: item.into(), content: Content::Integer(weight as i64) });
    [Node { key: String::new(), content: Content::Map(DROPS.len() as u32) }].into_iter().chain(weights).collect()
}

fn odds() -> Vec<(u32, Stack)> {
    DROPS.map(|(item, weight)| (weight as u32, Stack { item: item.into(), count: 1, data: Vec::new() })).into()
}

/// Every import but the three that the pan reads does nothing, and gives a handle if it has to.
fn link(engine: &Engine, component: &Component) -> wasmtime::Result<Linker<u64>> {
    let mut linker = Linker::new(engine);
    for (import, item) in component.component_type().imports(engine) {
        let ComponentItem::ComponentInstance(interface) = item.ty else { continue };
        let mut linker = linker.instance(import)?;
        for (name, item) in interface.exports(engine) {
            match (name, item.ty) {
                ("random", _) => {
                    linker.func_wrap(name, |store: StoreContextMut<'_, u64>, _: (u64,)| Ok((*store.data(),)))
                }
                ("setting", _) => linker.func_wrap(name, |_, _: (String,)| Ok((Some(drops()),))),
                ("odds", _) => linker.func_wrap(name, |_, _: (String,)| Ok((odds(),))),
                (_, ComponentItem::Resource(_)) => linker.resource(name, ResourceType::host::<()>(), |_, _| Ok(())),
                (_, ComponentItem::ComponentFunc(_)) => {
                    linker.func_new(name, |mut store, signature, arguments, results| {
                        for argument in arguments {
                            if let Val::Resource(lent) = argument {
                                lent.resource_drop(&mut store)?;
                            }
                        }
                        if let Some(Type::Own(_)) = signature.results().next() {
                            results[0] =
                                Val::Resource(ResourceAny::try_from_resource(Resource::<()>::new_own(0), store)?);
                        }
                        Ok(())
                    })
                }
                _ => Ok(()),
            }?;
        }
    }
    Ok(linker)
}

impl Bare {
    pub fn new() -> Self {
        let engine = Engine::new(Config::new().consume_fuel(true)).unwrap();
        let component = Component::from_binary(&engine, &craftbox_tests::guests::component("gold_pan")).unwrap();
        let mut store = Store::new(&engine, 0);
        store.set_fuel(u64::MAX).unwrap();
        let instance = link(&engine, &component).unwrap().instantiate(&mut store, &component).unwrap();
        let export = |interface: &str, name| {
            let interface = component.get_export_index(None, format!("craftbox:mods/{interface}@1.0.0"));
            component.get_export_index(interface.as_ref(), name).unwrap()
        };
        instance.get_typed_func::<(), ()>(&mut store, export("setup", "init")).unwrap().call(&mut store, ()).unwrap();
        Self { process: instance.get_typed_func(&mut store, export("processors", "process")).unwrap(), store }
    }

    pub fn process(&mut self, roll: u64) -> Craft {
        const SLOTS: &[Option<Lent>] = &[Some(Lent { item: "base:gravel", count: 64, data: &[] })];
        *self.store.data_mut() = roll;
        self.process.call(&mut self.store, ("gold_pan", SLOTS)).unwrap().0.unwrap()
    }
}
