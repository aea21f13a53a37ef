//! Describes the WIT's types and functions in C, for the one bridge that `interpreters/lua/bridge.h` declares.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use wit_bindgen_core::wit_parser::abi::{AbiVariant, FlatTypes, WasmType};
use wit_bindgen_core::wit_parser::{Function, Int, Resolve, SizeAlign, Type, TypeDefKind, WorldId, WorldItem};

/// Scripts say all that these can with `define`.
const BUILDERS: [&str; 4] = ["entry", "machine", "recipe", "recipe-edit"];
/// What `main.c` sets aside for a function's parameters, and for its result.
const MAX_BYTES: usize = 128;

/// A name, the C expression for a type, and an offset.
type Part = (String, String, usize);

struct Glue<'a> {
    resolve: &'a Resolve,
    sizes: SizeAlign,
    /// The C expression for each description that has been written.
    known: BTreeMap<String, String>,
    code: String,
}

pub fn generate(resolve: &Resolve, world: WorldId) -> Result<String> {
    let mut sizes = SizeAlign::default();
    sizes.fill(resolve);
    let code = "#include \"bridge.h\"\n#define AS(type, bits) ((union { Flat flat; type value; }){bits}).value\n";
    let mut glue = Glue { resolve, sizes, known: BTreeMap::new(), code: code.into() };
    let world = &resolve.worlds[world];
    for (table, items) in [("imports", &world.imports), ("exports", &world.exports)] {
        let mut rows = Vec::new();
        for (key, item) in items {
            let WorldItem::Interface { id, .. } = item else { continue };
            let (module, interface) = (resolve.name_world_key(key), &resolve.interfaces[*id]);
            for function in interface.functions.values().filter(|function| !is_of_builder(resolve, function)) {
                let call = match table {
                    "imports" => glue.import(&module, function, rows.len())?,
                    _ => glue.export(&module, function, rows.len())?,
                };
                let names = [interface.name.as_deref().unwrap_or_default(), function.item_name()].map(snake_case);
                rows.push(format!("{{{:?}, {:?}, {}, {call}}}", names[0], names[1], glue.signature(function)?));
            }
        }
        writeln!(glue.code, "const Function {table}[] = {{\n{},\n{{0}}}};", rows.join(",\n"))?;
    }
    Ok(glue.code)
}

fn snake_case(name: &str) -> String {
    name.replace('-', "_")
}

fn is_of_builder(resolve: &Resolve, function: &Function) -> bool {
    let made = function.result.and_then(|result| match result {
        Type::Id(id) => match resolve.types[id].kind {
            TypeDefKind::Handle(wit_bindgen_core::wit_parser::Handle::Own(resource)) => Some(resource),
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
                let ty = if (name, ty) == ("slot", Type::U32) {
                    self.write("SLOT_NUMBER", 4, 1, &[])
                } else {
                    self.describe(ty)
                };
                Ok((snake_case(name), ty?, offset.size_wasm32()))
            };
        fields.iter().zip(offsets).map(part).collect()
    }

    fn cases(&mut self, cases: &[(&str, Option<Type>)]) -> Result<Vec<Part>> {
        ensure!(cases.len() < 128, "the bridge takes a case's number to be one byte");
        let offset = self.sizes.payload_offset(Int::U8, cases.iter().map(|(_, ty)| ty.as_ref())).size_wasm32();
        cases.iter().map(|(name, ty)| Ok((snake_case(name), self.optional(*ty)?, offset))).collect()
    }

    fn is_option(&self, ty: Type) -> bool {
        matches!(ty, Type::Id(id) if matches!(self.resolve.types[id].kind, TypeDefKind::Option(_)))
    }

    fn describe(&mut self, ty: Type) -> Result<String> {
        let (kind, parts) = match ty {
            Type::Bool => ("BOOL", Vec::new()),
            Type::U32 => ("U32", Vec::new()),
            Type::S32 => ("S32", Vec::new()),
            Type::U64 => ("U64", Vec::new()),
            Type::F64 => ("F64", Vec::new()),
            Type::String => ("STRING", Vec::new()),
            Type::Id(id) => match (self.resolve.types[id].name.as_deref(), &self.resolve.types[id].kind) {
                (Some("data"), _) => ("DATA", Vec::new()),
                (Some("value"), _) => ("VALUE", Vec::new()),
                (_, TypeDefKind::Type(same)) => return self.describe(*same),
                (_, TypeDefKind::Handle(_)) => ("U32", Vec::new()),
                (_, TypeDefKind::List(Type::U8)) => ("BYTES", Vec::new()),
                (_, TypeDefKind::List(element)) => {
                    (if self.is_option(*element) { "SLOTS" } else { "LIST" }, self.fields(&[("", *element)])?)
                }
                (name, TypeDefKind::Record(record)) => {
                    let fields: Vec<_> = record.fields.iter().map(|field| (field.name.as_str(), field.ty)).collect();
                    (if name == Some("stack") { "STACK" } else { "RECORD" }, self.fields(&fields)?)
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
