//! Shakes hands between the first release's library and today's, which `.ci/released-peer` links into this one program.

const GAME: [(&str, &str); 2] =
    [("mod.toml", "[mod]\nid = 'base'\nversion = '1.0.0'"), ("content.toml", "items.coal = {}")];

macro_rules! peer {
    ($library:ident, $version:literal) => {{
        let manifest = concat!("[mod]\nid = 'gems'\nversion = '", $version, "'\n[settings]\nodds = 2");
        let gems = $library::Package::from_files("gems", [("mod.toml", manifest), ("content.toml", "items.ruby = {}")]);
        let loader = $library::Loader::new($library::Package::from_files("base", GAME)).mods(gems);
        let catalog = loader.load_catalog().unwrap();
        ($library::Handshake::new(&catalog, &$library::SaveTables::new(&catalog)).unwrap(), catalog, loader)
    }};
}

fn main() {
    let (old, old_catalog, _) = peer!(released, "1.0.0");
    let ((plain, catalog, loader), (other, ..)) = (peer!(today, "1.0.0"), peer!(today, "1.0.0"));
    for new in [plain, other.exact().offering(&loader.offer(&catalog).unwrap()).unwrap()] {
        let (with_new, with_old) = (old.accept(new.hello()).unwrap(), new.accept(old.hello()).unwrap());
        assert!(with_new.differing_recipes().is_empty() && with_old.differing_recipes().is_empty());
        let sent = with_new.send_stack(&old_catalog.parse_stack("3 gems:ruby").unwrap()).unwrap();
        assert_eq!(with_old.peer_table("item").unwrap().id(today::WireId(sent.item.0)).unwrap().as_str(), "gems:ruby");
        let sent = with_old.send_stack(&catalog.parse_stack("coal").unwrap()).unwrap();
        assert_eq!(
            with_new.peer_table("item").unwrap().id(released::WireId(sent.item.0)).unwrap().as_str(),
            "base:coal"
        );

        let (older, ..) = peer!(released, "0.9.0");
        assert!(older.accept(new.hello()).unwrap_err().to_string().contains("you have `gems` 0.9.0"));
        assert!(new.accept(older.hello()).unwrap_err().to_string().contains("the other side has 0.9.0"));
    }
    println!("the first release and today's shake hands, in both directions");
}
