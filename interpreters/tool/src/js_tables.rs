//! Describes the WIT as tables in C, which `interpreters/js/contract.h` declares.

use std::collections::HashMap;
use std::fmt::Write as _;

use anyhow::{Result, bail};
use heck::ToLowerCamelCase as _;
use wit_bindgen_core::wit_parser::abi::{AbiVariant, WasmType};
use wit_bindgen_core::wit_parser::{
    Function, Handle, Int, InterfaceId, Resolve, SizeAlign, Type, TypeDefKind, TypeId, WorldId, WorldItem,
};

/// A type that has been written: its address in C, and how many core values it flattens to.
#[derive(Clone)]
struct Written {
    address: String,
    flat: usize,
}

struct Tables<'a> {
    resolve: &'a Resolve,
    sizes: SizeAlign,
    types: HashMap<Type, Written>,
    names: usize,
    text: String,
}

pub fn generate(resolve: &Resolve, world: WorldId) -> Result<String> {
    let mut sizes = SizeAlign::default();
    sizes.fill(resolve);
    let text = "#include \"contract.h\"\n".into();
    let mut tables = Tables { resolve, sizes, types: HashMap::new(), names: 0, text };
    let interface_of = |item: &WorldItem| match item {
        WorldItem::Interface { id, .. } => Some(*id),
        _ => None,
    };
    let mut modules = String::new();
    for interface in resolve.worlds[world].imports.values().filter_map(interface_of) {
        modules += &tables.imports(interface)?;
    }
    for interface in resolve.worlds[world].exports.values().filter_map(interface_of) {
        resolve.interfaces[interface].functions.values().try_for_each(|function| tables.export(interface, function))?;
    }
    Ok(format!("{}const struct interface imported_interfaces[] = {{ {modules} {{0}} }};\n", tables.text))
}

fn c_type(core: WasmType) -> Result<&'static str> {
    Ok(match core {
        WasmType::I32 | WasmType::Pointer | WasmType::Length => "uint32_t",
        WasmType::I64 | WasmType::PointerOrI64 => "uint64_t",
        WasmType::F64 => "double",
        WasmType::F32 => bail!("the JavaScript interpreter has no f32"),
    })
}

impl Tables<'_> {
    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    /// Each member is a name, perhaps a type, and an offset.
    fn write(&mut self, kind: &str, size: usize, members: &[(String, Option<Type>, usize)]) -> Result<Written> {
        let (mut rows, mut flats) = (String::new(), Vec::new());
        for (name, member, offset) in members {
            let member = member.map(|member| self.of(member)).transpose()?;
            flats.push(member.as_ref().map_or(0, |member| member.flat));
            write!(rows, "{{\"{name}\", {}, {offset}}}, ", member.map_or("NULL".into(), |member| member.address))?;
        }
        let flat = match kind {
            "RECORD" | "TUPLE" => flats.iter().sum(),
            "VARIANT" | "OPTION" | "RESULT" => 1 + flats.iter().max().unwrap_or(&0),
            "STRING" | "BYTES" | "LIST" => 2,
            _ => 1,
        };
        let (name, count) = (self.fresh("type"), members.len());
        let fields = format!("KIND_{kind}, {size}, {flat}, {count}, (struct member[]){{ {rows}{{0}} }}");
        writeln!(self.text, "static const struct type {name} = {{ {fields} }};")?;
        Ok(Written { address: format!("&{name}"), flat })
    }

    fn product(&mut self, kind: &str, fields: &[(String, Type)]) -> Result<Written> {
        let types = || fields.iter().map(|field| &field.1);
        let offsets = self.sizes.field_offsets(types());
        let members = fields.iter().zip(offsets).map(|(field, at)| (field.0.clone(), Some(field.1), at.0.size_wasm32()));
        self.write(kind, self.sizes.record(types()).size.size_wasm32(), &members.collect::<Vec<_>>())
    }

    fn sum(&mut self, kind: &str, size: usize, cases: &[(&str, Option<Type>)]) -> Result<Written> {
        if cases.len() > 256 {
            bail!("the JavaScript interpreter takes a tag for one byte");
        }
        let offset = self.sizes.payload_offset(Int::U8, cases.iter().map(|case| case.1.as_ref())).size_wasm32();
        self.write(kind, size, &cases.iter().map(|case| (case.0.into(), case.1, offset)).collect::<Vec<_>>())
    }

    fn of(&mut self, described: Type) -> Result<Written> {
        if let Some(known) = self.types.get(&described) {
            return Ok(known.clone());
        }
        let size = self.sizes.size(&described).size_wasm32();
        let written = match described {
            Type::Bool | Type::U32 | Type::S32 | Type::U64 | Type::S64 | Type::F64 | Type::String => {
                self.write(&format!("{described:?}").to_uppercase(), size, &[])
            }
            Type::Id(id) => self.defined(id, size),
            other => bail!("the JavaScript interpreter has no {other:?}"),
        }?;
        self.types.insert(described, written.clone());
        Ok(written)
    }

    fn defined(&mut self, id: TypeId, size: usize) -> Result<Written> {
        match &self.resolve.types[id].kind {
            TypeDefKind::Type(other) => self.of(*other),
            TypeDefKind::List(Type::U8) => self.write("BYTES", size, &[]),
            TypeDefKind::List(element) => self.write("LIST", size, &[(String::new(), Some(*element), 0)]),
            TypeDefKind::Record(record) => {
                let fields = record.fields.iter().map(|field| (field.name.to_lower_camel_case(), field.ty));
                self.product("RECORD", &fields.collect::<Vec<_>>())
            }
            TypeDefKind::Tuple(tuple) => self.tuple(tuple.types.iter().copied()),
            TypeDefKind::Enum(choice) => {
                self.sum("ENUM", size, &choice.cases.iter().map(|case| (&*case.name, None)).collect::<Vec<_>>())
            }
            TypeDefKind::Variant(choice) => {
                self.sum("VARIANT", size, &choice.cases.iter().map(|case| (&*case.name, case.ty)).collect::<Vec<_>>())
            }
            TypeDefKind::Option(some) => self.sum("OPTION", size, &[("none", None), ("some", Some(*some))]),
            TypeDefKind::Result(result) => self.sum("RESULT", size, &[("ok", result.ok), ("err", result.err)]),
            TypeDefKind::Handle(Handle::Own(resource) | Handle::Borrow(resource)) => {
                let (name, resource) = (self.fresh("type"), resource.index());
                let fields = format!("KIND_HANDLE, 4, 1, .resource = &resource_{resource}");
                writeln!(self.text, "static const struct type {name} = {{ {fields} }};")?;
                Ok(Written { address: format!("&{name}"), flat: 1 })
            }
            other => bail!("the JavaScript interpreter has no {}", other.as_str()),
        }
    }

    fn tuple(&mut self, types: impl Iterator<Item = Type>) -> Result<Written> {
        self.product("TUPLE", &types.map(|each| (String::new(), each)).collect::<Vec<_>>())
    }

    /// The first three fields of a `struct function`.
    fn function(&mut self, function: &Function) -> Result<String> {
        let parameters = self.tuple(function.params.iter().map(|parameter| parameter.ty))?.address;
        let result = function.result.map(|result| self.of(result)).transpose()?;
        let result = result.map_or("NULL".into(), |result| result.address);
        Ok(format!("\"{}\", {parameters}, {result}", function.item_name().to_lower_camel_case()))
    }

    /// Gives the interface's row in the table of interfaces.
    fn imports(&mut self, id: InterfaceId) -> Result<String> {
        let (resolve, module) = (self.resolve, self.resolve.id_of(id).unwrap_or_default());
        let import = |name: &str| format!("__attribute__((import_module(\"{module}\"), import_name(\"{name}\")))");
        for (name, id) in &resolve.interfaces[id].types {
            if matches!(resolve.types[*id].kind, TypeDefKind::Resource) {
                let (id, attribute) = (id.index(), import(&format!("[resource-drop]{name}")));
                writeln!(self.text, "{attribute} void drop_{id}(uint32_t);")?;
                writeln!(self.text, "static struct resource resource_{id} = {{ drop_{id} }};")?;
            }
        }
        let mut rows = String::new();
        for function in resolve.interfaces[id].functions.values() {
            let (name, signature) = (self.fresh("import"), resolve.wasm_signature(AbiVariant::GuestImport, function));
            let types = signature.params.iter().map(|core| c_type(*core)).collect::<Result<Vec<_>>>()?;
            let arguments = types.iter().enumerate().map(|(at, each)| format!("FROM_FLAT({each}, flat[{at}])"));
            let call = format!("{name}({})", arguments.collect::<Vec<_>>().join(", "));
            let (result, body) = match signature.results.first() {
                Some(core) => (c_type(*core)?, format!("return TO_FLAT({call});")),
                None => ("void", format!("{call}; return 0;")),
            };
            let types = if types.is_empty() { "void".into() } else { types.join(", ") };
            writeln!(self.text, "{} {result} {name}({types});", import(&function.name))?;
            writeln!(self.text, "static uint64_t call_{name}(const uint64_t *flat) {{ {body} }}")?;
            let owner = function.kind.resource().map_or("NULL".into(), |id| format!("&resource_{}", id.index()));
            write!(rows, "{{ {}, call_{name}, {owner} }}, ", self.function(function)?)?;
        }
        Ok(format!("{{ \"{module}\", (const struct function[]){{ {rows}{{0}} }} }},\n"))
    }

    fn export(&mut self, id: InterfaceId, function: &Function) -> Result<()> {
        let (name, fields) = (self.fresh("export"), self.function(function)?);
        let signature = self.resolve.wasm_signature(AbiVariant::GuestExport, function);
        let (mut parameters, mut flat) = (Vec::new(), String::new());
        for (at, core) in signature.params.iter().enumerate() {
            parameters.push(format!("{} p{at}", c_type(*core)?));
            write!(flat, "TO_FLAT(p{at}), ")?;
        }
        let object = self.resolve.interfaces[id].name.as_deref().unwrap_or_default().to_lower_camel_case();
        let call = format!("run_export(\"{object}\", &(struct function){{ {fields} }}, (uint64_t[]){{ {flat}0 }})");
        let (result, body) = match signature.results.first() {
            Some(core) => (c_type(*core)?, format!("return FROM_FLAT({}, {call});", c_type(*core)?)),
            None => ("void", format!("{call};")),
        };
        let exported = format!("{}#{}", self.resolve.id_of(id).unwrap_or_default(), function.name);
        writeln!(self.text, "__attribute__((export_name(\"{exported}\")))")?;
        Ok(writeln!(self.text, "{result} {name}({}) {{ {body} }}", parameters.join(", "))?)
    }
}
