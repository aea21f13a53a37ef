//! A server and its clients over TCP. A client that has no mods joins, fetches them, and works a machine. Another watches.
//!
//! In a checkout, `cargo run --example multiplayer` plays all parts, with a mod in Rust and one in Lua. To play one:
//!
//!     multiplayer host GAME MODS                       prints the address that it listens on
//!     multiplayer ADDRESS GAME MODS STORE NAME         works the machines if NAME is `ada`, and else watches

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use craftbox::{
    Catalog, ClientId, Handshake, Holder, IdentityKind, Loader, ModStore, Offer, Package, Phrase, Position, Region,
    Request, SaveTables, Share, Side, Upload, View, World, printable,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const PAN: Position = [0, 0, 0];
const MILL: Position = [2, 0, 0];
const MILL_SCRIPT: &str = r#"
craftbox.item("dust", {})
craftbox.machine("mill", { processor = "grind" })
craftbox.processor("grind", function(slots)
  local slot = slots:find("base:stone")
  return slot and { consume = { { slot = slot } }, produce = { { item = "dust", count = 2 } } }
end)
"#;

/// The game's own framing: a length, then that many bytes.
fn send(mut socket: &TcpStream, message: &[u8]) -> Result<()> {
    Ok(socket.write_all(&[&u32::try_from(message.len())?.to_be_bytes(), message].concat())?)
}

fn receive(mut socket: &TcpStream, most: usize) -> Result<Vec<u8>> {
    let (mut length, mut message) = ([0; 4], Vec::new());
    socket.read_exact(&mut length)?;
    let length = u32::from_be_bytes(length) as usize;
    if length > most {
        return Err("the peer has announced too long a message".into());
    }
    // The buffer grows with what arrives, and not with what is announced.
    if socket.take(length as u64).read_to_end(&mut message)? < length {
        return Err("the peer has left in the middle of a message".into());
    }
    Ok(message)
}

/// What the threads of the connections tell the one that has the world. Each names its connection by a number.
enum Event {
    Joined(String, TcpStream),
    Request(Vec<u8>),
    Left,
}

/// Sends a client the mods that it asks for, shakes hands with it, and then passes its requests on.
fn attend(socket: &TcpStream, handshake: &Handshake, offer: &Offer, tell: impl Fn(Event) -> Result<()>) -> Result<()> {
    send(socket, handshake.hello())?;
    let mut upload = offer.upload();
    // An empty message says that the client has all the mods.
    while let Some(request) = Some(receive(socket, 100)?).filter(|message| !message.is_empty()) {
        send(socket, &upload.answer(&request)?)?;
    }
    handshake.accept(&receive(socket, Handshake::MAX_HELLO_BYTES)?)?;
    // A real game would check a password or a ticket here.
    tell(Event::Joined(String::from_utf8(receive(socket, 100)?)?, socket.try_clone()?))?;
    loop {
        tell(Event::Request(receive(socket, Request::MAX_BYTES)?))?;
    }
}

fn listen(listener: &TcpListener, handshake: Handshake, offer: &Offer, events: &SyncSender<(usize, Event)>) {
    let handshake = Arc::new(handshake);
    for (number, socket) in listener.incoming().flatten().enumerate() {
        let (handshake, offer, events) = (handshake.clone(), offer.clone(), events.clone());
        thread::spawn(move || {
            let ended = attend(&socket, &handshake, &offer, |event| Ok(events.send((number, event))?));
            // A client that just leaves is no news.
            ended.err().filter(|error| !error.is::<std::io::Error>()).inspect(|error| eprintln!("host: {error}"));
            events.send((number, Event::Left)).ok();
        });
    }
}

fn admit(world: &mut World, name: &str) -> Result<ClientId> {
    let player = world.add_identity(IdentityKind::Player, name, None)?;
    for stack in ["gold_pan:gold_pan", "mill:mill", "8 gravel", "stone"] {
        world.give(player, &world.catalog().parse_stack(stack)?)?;
    }
    Ok(world.connect_client(player, Region::around([0, 0, 0], 32))?)
}

fn own_rules(request: &Request) -> std::result::Result<(), Phrase> {
    match request {
        Request::RunCommand { .. } => Err(Phrase::new("base", "no-commands", "commands are for operators")),
        _ => Ok(()),
    }
}

fn host(loader: &Loader, listener: TcpListener) -> Result<()> {
    let mut world = World::new(loader.load()?, 7);
    let offer = loader.offer(world.catalog())?;
    let handshake = Handshake::new(world.catalog(), world.tables())?.exact().offering(&offer)?;
    let (sender, events) = mpsc::sync_channel(1000);
    thread::spawn(move || listen(&listener, handshake, &offer, &sender));

    let mut connections = BTreeMap::<usize, (ClientId, TcpStream)>::new();
    loop {
        for (number, event) in events.try_iter().take(1000) {
            match (event, connections.get(&number)) {
                (Event::Joined(name, socket), _) => {
                    socket.set_write_timeout(Some(Duration::from_secs(1)))?;
                    connections.insert(number, (admit(&mut world, &name)?, socket));
                }
                (Event::Request(message), Some((client, socket))) => {
                    if let Err(error) = world.serve(*client, &message, own_rules) {
                        eprintln!("host: {error}");
                        socket.shutdown(Shutdown::Both).ok();
                        world.disconnect_client(*client);
                        connections.remove(&number);
                    }
                }
                (Event::Left, Some((client, _))) => {
                    world.disconnect_client(*client);
                    connections.remove(&number);
                }
                (_, None) => {}
            }
        }
        world.tick();
        let packets: BTreeMap<_, _> = world.updates().into_iter().collect();
        for (client, socket) in connections.values() {
            if packets.get(client).is_some_and(|packet| send(socket, packet).is_err()) {
                socket.shutdown(Shutdown::Both).ok();
            }
        }
        thread::sleep(Duration::from_millis(50));
    }
}

struct Client {
    name: String,
    socket: TcpStream,
    catalog: Catalog,
    view: View,
}

impl Client {
    fn join(name: &str, address: &str, loader: &Loader, store: &ModStore) -> Result<Self> {
        let socket = TcpStream::connect(address)?;
        let hello = receive(&socket, Handshake::MAX_HELLO_BYTES)?;
        let joining = loader.join(&hello, store)?;
        // This is where a game would ask its player.
        for each in joining.mods().iter().filter(|each| each.bytes_lacking > 0) {
            println!(
                "{name} fetches {} {}: {} bytes, permissions {:?}",
                each.id, each.version, each.bytes_lacking, each.permissions
            );
        }
        let mut download = joining.accept();
        while download.bytes_lacking() > 0 {
            while let Some(request) = download.request() {
                send(&socket, &request)?;
            }
            download.receive(&receive(&socket, Upload::MAX_PIECE_BYTES)?)?;
        }
        let catalog = download.finish()?.load_catalog()?;
        let handshake = Handshake::new(&catalog, &SaveTables::new(&catalog))?.exact();
        handshake.accept(&hello)?;
        [&[], handshake.hello(), name.as_bytes()].into_iter().try_for_each(|message| send(&socket, message))?;

        let mut client = Self { name: name.into(), socket, view: View::new(&catalog), catalog };
        client.take_packet()?;
        println!("{name} has joined");
        Ok(client)
    }

    fn take_packet(&mut self) -> Result<()> {
        Ok(self.view.receive(&receive(&self.socket, View::MAX_PACKET_BYTES)?).map(drop)?)
    }

    /// Sends a request, and waits for its reply.
    fn ask(&mut self, request: &Request) -> Result<()> {
        send(&self.socket, &request.to_bytes(self.view.identity().ok_or("the server has not said who we are")?, 0))?;
        loop {
            self.take_packet()?;
            if let Some(reply) = self.view.replies().first() {
                return reply.outcome.clone().map(drop).map_err(|refusal| refusal.to_string().into());
            }
        }
    }

    fn work(&mut self) -> Result<()> {
        for (machine, position, input) in [("gold_pan:gold_pan", PAN, "base:gravel"), ("mill:mill", MILL, "base:stone")]
        {
            self.ask(&Request::Place { block: machine.parse()?, position })?;
            let (from, to) = (Holder::Inventory, Holder::Block(position));
            self.ask(&Request::MoveItems { source: from, target: to, only: Some(input.parse()?), most: 64 })?;
            self.ask(&Request::Craft { position, times: 64 })?;
            // Until now, the others have seen it only from outside.
            self.ask(&Request::Share { position, share: Share::Everybody })?;
        }
        Ok(())
    }

    fn watch(&mut self) -> Result<()> {
        for position in [PAN, MILL] {
            let (block, contents) = loop {
                match self.view.block(position).and_then(|block| Some((block.clone(), block.contents?))) {
                    Some(seen) => break seen,
                    None => self.take_packet()?,
                }
            };
            let stacks = contents.outputs.iter().flatten().map(|stack| self.catalog.name_stack(stack));
            let made: Vec<_> = stacks.map(|stack| format!("{} {}", stack.count, stack.item)).collect();
            let owner = block.owner_name.unwrap_or_default();
            println!("{} sees {owner}'s {} with {}", printable(&self.name), block.id, made.join(", "));
        }
        Ok(())
    }
}

fn all_parts() -> Result<()> {
    let (embedded, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/embedded"), tempfile::tempdir()?);
    let game = Loader::new(embedded.join("base.zip")).cache(folder.path().join("compiled"));
    let in_rust = Package::from_zip("gold_pan", game.clone().mods(embedded.join("examples.zip")).pack("gold_pan")?);
    let manifest = "[mod]\nid = 'mill'\nversion = '1.0.0'\nscript = 'main.lua'";
    let in_lua = Package::from_files("mill", [("mod.toml", manifest), ("main.lua", MILL_SCRIPT)]);
    let (server, listener) =
        (game.clone().mods(in_rust).mods(in_lua).side(Side::Server), TcpListener::bind("127.0.0.1:0")?);
    let address = listener.local_addr()?.to_string();
    thread::spawn(move || host(&server, listener).inspect_err(|error| eprintln!("host: {error}")));

    let join = |name| Client::join(name, &address, &game, &ModStore::in_folder(folder.path().join(name)));
    let (mut ada, mut bob) = (join("ada")?, join("bob")?);
    ada.work()?;
    bob.watch()?;
    // The second time, he has the mods already.
    join("bob")?.watch()
}

fn one_client(address: &str, loader: &Loader, store: &str, name: &str) -> Result<()> {
    let mut client = Client::join(name, address, loader, &ModStore::in_folder(store))?;
    if name == "ada" {
        client.work()?;
    }
    client.watch()
}

fn run(arguments: &[String]) -> Result<()> {
    let loader =
        |game, mods| std::env::var_os("CRAFTBOX_CACHE").into_iter().fold(Loader::new(game).mods(mods), Loader::cache);
    match arguments {
        [] => all_parts(),
        [role, game, mods] if role == "host" => {
            let listener = TcpListener::bind("127.0.0.1:0")?;
            println!("{}", listener.local_addr()?);
            host(&loader(game, mods).side(Side::Server), listener)
        }
        [address, game, mods, store, name] => one_client(address, &loader(game, mods), store, name),
        _ => Err("give no arguments, or `host GAME MODS`, or `ADDRESS GAME MODS STORE NAME`".into()),
    }
}

fn main() -> std::process::ExitCode {
    let outcome = run(&std::env::args().skip(1).collect::<Vec<_>>()).inspect_err(|error| eprintln!("{error}"));
    if outcome.is_ok() { std::process::ExitCode::SUCCESS } else { std::process::ExitCode::FAILURE }
}
