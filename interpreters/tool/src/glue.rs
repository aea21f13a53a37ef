//! Describes the WIT's types and functions in C, as `interpreters/bridge/abi.h` declares them.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use heck::{ToLowerCamelCase, ToSnakeCase};
use wit_bindgen_core::wit_parser::abi::{AbiVariant, FlatTypes, WasmType};
use wit_bindgen_core::wit_parser::{
    Function, Handle, Int, Interface, Resolve, SizeAlign, Type, TypeDefKind, WorldId, WorldItem,
};

/// Lua scripts say all that these can with `define`.
const BUILDERS: [&str; 4] = ["entry", "machine", "recipe", "recipe-edit"];
/// What `main.c` sets aside for a function's parameters, and for its result.
const MAX_BYTES: usize = 128;

/// A name, the C expression for a type, and an offset.
type Part = (String, String, usize);

/// Lua has forms of its own for some types. JavaScript sees the WIT as it is, since its SDK does the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Lua,
    JavaScript,
}

impl Language {
    fn name(self, name: &str) -> String {
        if self == Self::Lua { name.to_snake_case() } else { name.to_lower_camel_case() }
    }

    fn case(self, name: &str) -> String {
        if self == Self::Lua { name.to_snake_case() } else { name.into() }
    }
}

struct Glue<'a> {
    language: Language,
    resolve: &'a Resolve,
    sizes: SizeAlign,
    /// The C expression for each description that has been written.
    known: BTreeMap<String, String>,
    code: String,
}

pub fn generate(resolve: &Resolve, world: WorldId, language: Language) -> Result<String> {
    let mut sizes = SizeAlign::default();
    sizes.fill(resolve);
    let code = "#include \"abi.h\"\n#define AS(type, bits) ((union { Flat flat; type value; }){bits}).value\n";
    let mut glue = Glue { language, resolve, sizes, known: BTreeMap::new(), code: code.into() };
    let world = &resolve.worlds[world];
    for (table, items) in [("imports", &world.imports), ("exports", &world.exports)] {
        let mut rows = Vec::new();
        for (key, item) in items {
            let WorldItem::Interface { id, .. } = item else { continue };
            let (module, interface) = (resolve.name_world_key(key), &resolve.interfaces[*id]);
            let is_module = language == Language::JavaScript && table == "imports";
            let group =
                if is_module { module.clone() } else { language.name(interface.name.as_deref().unwrap_or_default()) };
            let is_wanted = |function: &&Function| language != Language::Lua || !is_of_builder(resolve, function);
            for function in interface.functions.values().filter(is_wanted) {
                let call = match table {
                    "imports" => glue.import(&module, function, rows.len())?,
                    _ => glue.export(&module, function, rows.len())?,
                };
                let name = language.name(function.item_name());
                rows.push(format!("{{{group:?}, {name:?}, {}, {call}}}", glue.signature(function)?));
            }
            if is_module {
                glue.drops(&module, interface, &mut rows)?;
            }
        }
        writeln!(glue.code, "const Function {table}[] = {{\n{},\n{{0}}}};", rows.join(",\n"))?;
    }
    Ok(glue.code)
}

fn is_of_builder(resolve: &Resolve, function: &Function) -> bool {
    let made = function.result.and_then(|result| match result {
        Type::Id(id) => match resolve.types[id].kind {
            TypeDefKind::Handle(Handle::Own(resource)) => Some(resource),
            _ => None,
        },
        _ => None,
    });
    let name = function.kind.resource().or(made).and_then(|resource| resolve.types[resource].name.as_deref());
    name.is_some_and(|name| BUILDERS.contains(&name))
}

fn c_type(core: &WasmType) -> &'static str {
    match core {
        WasmType::I32 | WasmType::Pointer | WasmType::Length => "uint32_t",
        WasmType::I64 | WasmType::PointerOrI64 => "uint64_t",
        WasmType::F32 => "float",
        WasmType::F64 => "double",
    }
}

impl Glue<'_> {
    /// The C types of its parameters, and of its result.
    fn core_signature(&self, variant: AbiVariant, function: &Function) -> Result<(Vec<&'static str>, &'static str)> {
        let core = self.resolve.wasm_signature(variant, function);
        let result = core.results.first().map_or("void", c_type);
        let parameters: Vec<_> = core.params.iter().map(c_type).collect();
        let has_floats = variant == AbiVariant::GuestExport && parameters.contains(&"double") || result == "double";
        ensure!(!core.indirect_params && !has_floats, "the bridge cannot pass the values of `{}`", function.name);
        Ok((parameters, result))
    }

    fn import(&mut self, module: &str, function: &Function, number: usize) -> Result<String> {
        let (parameters, result) = self.core_signature(AbiVariant::GuestImport, function)?;
        let arguments: Vec<_> = parameters.iter().zip(0..).map(|(c, at)| format!("AS({c}, flats[{at}])")).collect();
        let (name, keep) = (&function.name, if result == "void" { "" } else { "flats[0] = " });
        writeln!(self.code, "__attribute__((import_module({module:?}), import_name({name:?})))")?;
        writeln!(self.code, "{result} import_{number}({});", parameters.join(", "))?;
        writeln!(
            self.code,
            "static void call_{number}(Flat *flats) {{ {keep}import_{number}({}); }}",
            arguments.join(", ")
        )?;
        Ok(format!("call_{number}"))
    }

    /// Gives each of the interface's resources a method with no name, which drops a handle.
    fn drops(&mut self, module: &str, interface: &Interface, rows: &mut Vec<String>) -> Result<()> {
        for (name, id) in &interface.types {
            if matches!(self.resolve.types[*id].kind, TypeDefKind::Resource) {
                let (number, handle) = (rows.len(), self.handle(name)?);
                let parameters = self.write("TUPLE", 4, 1, &[("self".into(), handle, 0)])?;
                writeln!(
                    self.code,
                    "__attribute__((import_module({module:?}), import_name(\"[resource-drop]{name}\")))"
                )?;
                writeln!(self.code, "void import_{number}(uint32_t);")?;
                writeln!(self.code, "static void call_{number}(Flat *flats) {{ import_{number}(flats[0]); }}")?;
                rows.push(format!("{{{module:?}, \"\", {parameters}, NULL, call_{number}}}"));
            }
        }
        Ok(())
    }

    /// Its one part holds the resource's name, so that each resource has a description of its own.
    fn handle(&mut self, resource: &str) -> Result<String> {
        self.write("HANDLE", 4, 1, &[(resource.into(), "NULL".into(), 0)])
    }

    fn export(&mut self, module: &str, function: &Function, number: usize) -> Result<String> {
        let (parameters, result) = self.core_signature(AbiVariant::GuestExport, function)?;
        let declared: Vec<_> = parameters.iter().zip(0..).map(|(c, at)| format!("{c} p{at}")).collect();
        let flats: String = (0..parameters.len()).map(|at| format!("p{at}, ")).collect();
        let give = if result == "void" { "" } else { "return " };
        writeln!(self.code, "__attribute__((export_name(\"{module}#{}\")))", function.name)?;
        writeln!(self.code, "{result} export_{number}({}) {{", declared.join(", "))?;
        writeln!(self.code, "    {give}run_export({number}, (Flat[]){{{flats}0}});\n}}")?;
        Ok("NULL".into())
    }

    /// The types of its parameters and its result.
    fn signature(&mut self, function: &Function) -> Result<String> {
        let parameters: Vec<_> = function.params.iter().map(|each| (each.name.as_str(), each.ty)).collect();
        let size = self.sizes.record(parameters.iter().map(|(_, ty)| ty)).size.size_wasm32();
        let result_size = function.result.map_or(0, |result| self.sizes.size(&result).size_wasm32());
        ensure!(size.max(result_size) <= MAX_BYTES, "the values of `{}` are too large", function.name);
        let (flats, parts) = (parameters.iter().map(|(_, ty)| self.flats(ty)).sum(), self.fields(&parameters)?);
        Ok(format!("{}, {}", self.write("TUPLE", size, flats, &parts)?, self.optional(function.result)?))
    }

    fn flats(&self, ty: &Type) -> usize {
        let mut storage = [WasmType::I32; 64];
        let mut flats = FlatTypes::new(&mut storage);
        self.resolve.push_flat(ty, &mut flats);
        flats.to_vec().len()
    }

    fn write(&mut self, kind: &str, size: usize, flats: usize, parts: &[Part]) -> Result<String> {
        let listed: String = parts.iter().map(|(name, ty, offset)| format!("{{{name:?}, {ty}, {offset}}}, ")).collect();
        let description = format!("{{{kind}, {size}, {flats}, {}, (const Part[]){{{listed}{{0}}}}}}", parts.len());
        if !self.known.contains_key(&description) {
            writeln!(self.code, "static const Type type_{} = {description};", self.known.len())?;
            self.known.insert(description.clone(), format!("&type_{}", self.known.len()));
        }
        Ok(self.known[&description].clone())
    }

    fn optional(&mut self, ty: Option<Type>) -> Result<String> {
        ty.map_or(Ok("NULL".into()), |ty| self.describe(ty))
    }

    fn fields(&mut self, fields: &[(&str, Type)]) -> Result<Vec<Part>> {
        let offsets = self.sizes.field_offsets(fields.iter().map(|(_, ty)| ty));
        let part =
            |(&(name, ty), (offset, _)): (&(&str, Type), (wit_bindgen_core::wit_parser::ArchitectureSize, _))| {
                let ty = if (self.language, name, ty) == (Language::Lua, "slot", Type::U32) {
                    self.write("SLOT_NUMBER", 4, 1, &[])
                } else {
                    self.describe(ty)
                };
                Ok((self.language.name(name), ty?, offset.size_wasm32()))
            };
        fields.iter().zip(offsets).map(part).collect()
    }

    fn cases(&mut self, cases: &[(&str, Option<Type>)]) -> Result<Vec<Part>> {
        ensure!(cases.len() < 128, "the bridge takes a case's number to be one byte");
        let offset = self.sizes.payload_offset(Int::U8, cases.iter().map(|(_, ty)| ty.as_ref())).size_wasm32();
        cases.iter().map(|(name, ty)| Ok((self.language.case(name), self.optional(*ty)?, offset))).collect()
    }

    fn is_option(&self, ty: Type) -> bool {
        matches!(ty, Type::Id(id) if matches!(self.resolve.types[id].kind, TypeDefKind::Option(_)))
    }

    fn describe(&mut self, ty: Type) -> Result<String> {
        let is_lua = self.language == Language::Lua;
        let (kind, parts) = match ty {
            Type::Bool => ("BOOL", Vec::new()),
            Type::U32 => ("U32", Vec::new()),
            Type::S32 => ("S32", Vec::new()),
            Type::U64 => ("U64", Vec::new()),
            Type::S64 => ("S64", Vec::new()),
            Type::F64 => ("F64", Vec::new()),
            Type::String => ("STRING", Vec::new()),
            Type::Id(id) => match (self.resolve.types[id].name.as_deref(), &self.resolve.types[id].kind) {
                (Some("data"), _) if is_lua => ("DATA", Vec::new()),
                (Some("value"), _) if is_lua => ("VALUE", Vec::new()),
                (_, TypeDefKind::Type(same)) => return self.describe(*same),
                (_, TypeDefKind::Handle(_)) if is_lua => ("U32", Vec::new()),
                (_, TypeDefKind::Handle(Handle::Own(resource) | Handle::Borrow(resource))) => {
                    return self.handle(self.resolve.types[*resource].name.as_deref().unwrap_or_default());
                }
                (_, TypeDefKind::List(Type::U8)) => ("BYTES", Vec::new()),
                (_, TypeDefKind::List(element)) => {
                    (if is_lua && self.is_option(*element) { "SLOTS" } else { "LIST" }, self.fields(&[("", *element)])?)
                }
                (name, TypeDefKind::Record(record)) => {
                    let fields: Vec<_> = record.fields.iter().map(|field| (field.name.as_str(), field.ty)).collect();
                    (if is_lua && name == Some("stack") { "STACK" } else { "RECORD" }, self.fields(&fields)?)
                }
                (_, TypeDefKind::Tuple(tuple)) => {
                    ("TUPLE", self.fields(&Vec::from_iter(tuple.types.iter().map(|ty| ("", *ty))))?)
                }
                (_, TypeDefKind::Enum(all)) => {
                    ("ENUM", self.cases(&Vec::from_iter(all.cases.iter().map(|case| (case.name.as_str(), None))))?)
                }
                (_, TypeDefKind::Variant(all)) => (
                    "VARIANT",
                    self.cases(&Vec::from_iter(all.cases.iter().map(|case| (case.name.as_str(), case.ty))))?,
                ),
                (_, TypeDefKind::Option(some)) => ("OPTION", self.cases(&[("none", None), ("some", Some(*some))])?),
                (_, TypeDefKind::Result(result)) => {
                    ("RESULT", self.cases(&[("ok", result.ok), ("error", result.err)])?)
                }
                (_, other) => bail!("the bridge has no {}", other.as_str()),
            },
            other => bail!("the bridge has no {other:?}"),
        };
        self.write(kind, self.sizes.size(&ty).size_wasm32(), self.flats(&ty), &parts)
    }
}
