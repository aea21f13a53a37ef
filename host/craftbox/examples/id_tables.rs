//! A host and its clients over TCP, each with its own save and so its own integers. A client drops
//! an item, and the others see it.
//!
//! `cargo run --example id_tables` plays all parts. To play one:
//!
//!     id_tables host GAME MODS SAVE                    prints the address that it listens on
//!     id_tables ADDRESS GAME MODS SAVE [STACK]         drops STACK, or else waits to see one

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use craftbox::{Catalog, Handshake, Loader, OnMissing, Package, PackedStack, Session, Side, Stack, WireId, World};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::broadcast;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The game's own framing: a length, then that many bytes.
async fn write_frame(socket: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> Result<()> {
    socket.write_u32(bytes.len().try_into()?).await?;
    Ok(socket.write_all(bytes).await?)
}

async fn read_frame(socket: &mut (impl AsyncRead + Unpin)) -> Result<Vec<u8>> {
    let length = socket.read_u32().await?;
    if length as usize > Handshake::MAX_HELLO_BYTES {
        return Err("the peer sent too long a frame".into());
    }
    // The buffer grows with what arrives, and not with what is announced.
    let mut bytes = Vec::new();
    socket.take(length.into()).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// One program's mods and integers.
struct Peer {
    name: String,
    catalog: Catalog,
    handshake: Handshake,
}

impl Peer {
    fn new(name: &str, loader: Loader, save: &Path) -> Result<Self> {
        let world = World::open(loader.load()?, save, OnMissing::Keep)?.world;
        Ok(Self {
            name: name.into(),
            handshake: Handshake::new(world.catalog(), world.tables())?,
            catalog: world.catalog().clone(),
        })
    }

    /// Both ends do the same: send a hello and accept the other's. They do so at once, because a
    /// hello can be more than a socket buffers.
    async fn greet(&self, socket: &mut TcpStream) -> Result<Session> {
        let (mut reader, mut writer) = socket.split();
        let ((), hello) = tokio::try_join!(write_frame(&mut writer, self.handshake.hello()), read_frame(&mut reader))?;
        let session = self.handshake.accept(&hello)?;
        session.differing_recipes().iter().for_each(|id| println!("{}: the recipes of {id} differ", self.name));
        Ok(session)
    }

    async fn receive(&self, session: &Session, socket: &mut (impl AsyncRead + Unpin)) -> Result<Stack> {
        let packed: PackedStack<WireId> = postcard::from_bytes(&read_frame(socket).await?)?;
        let (stack, ours) = (session.receive_stack(&packed)?, session.incoming("item")?.get(packed.item)?);
        let id = self.catalog.name_stack(&stack).item;
        println!("{} sees {} {id}: {} on the wire, {} here", self.name, stack.count(), packed.item.0, ours.0);
        Ok(stack)
    }
}

async fn send(session: &Session, socket: &mut (impl AsyncWrite + Unpin), stack: &Stack) -> Result<()> {
    write_frame(socket, &postcard::to_stdvec(&session.send_stack(stack)?)?).await
}

/// Between connections a stack is in the host's own terms; each session has its own translation.
async fn serve(host: Arc<Peer>, mut socket: TcpStream, drops: broadcast::Sender<Stack>) -> Result<()> {
    let mut seen = drops.subscribe();
    let session = host.greet(&mut socket).await?;
    let (mut reader, mut writer) = socket.split();
    let listen = async {
        loop {
            drops.send(host.receive(&session, &mut reader).await?)?;
        }
    };
    let tell = async {
        loop {
            send(&session, &mut writer, &seen.recv().await?).await?;
        }
    };
    tokio::select! { ended = listen => ended, ended = tell => ended }
}

async fn host(host: Peer, listener: TcpListener) -> Result<()> {
    let (host, drops) = (Arc::new(host), broadcast::Sender::new(64));
    loop {
        let connection = serve(host.clone(), listener.accept().await?.0, drops.clone());
        tokio::spawn(async move {
            // A client that just leaves is no news.
            if let Some(error) = connection.await.err().filter(|error| !error.is::<std::io::Error>()) {
                eprintln!("host: {error}");
            }
        });
    }
}

async fn join(client: &Peer, address: &str) -> Result<(Session, TcpStream)> {
    let mut socket = TcpStream::connect(address).await?;
    let session = client.greet(&mut socket).await?;
    println!("{} has joined", client.name);
    Ok((session, socket))
}

/// Drops `stack` if there is one, and waits until the host reports a drop.
async fn play(client: &Peer, (session, mut socket): (Session, TcpStream), stack: Option<&str>) -> Result<()> {
    if let Some(text) = stack {
        send(&session, &mut socket, &client.catalog.parse_stack(text)?).await?;
    }
    client.receive(&session, &mut socket).await.map(drop)
}

/// Three peers whose saves were begun with different mods.
async fn all_parts() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let package = |id: &str, items: usize| {
        let content: String = (0..items).map(|number| format!("items.item_{number} = {{}}\n")).collect();
        Package::from_files(
            id,
            [("mod.toml", format!("[mod]\nid = '{id}'\nversion = '1.0.0'")), ("content.toml", content)],
        )
    };
    let peer = |name: &str, items_since_removed| {
        let (game, save) = (Loader::new(package("base", 56)), folder.path().join(name));
        World::new(game.clone().mods(package("old", items_since_removed)).load()?, 0).save_as(&save)?;
        Peer::new(name, game.mods(package("gems", 1)), &save)
    };
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let (address, ada, bob) = (listener.local_addr()?.to_string(), peer("ada", 3)?, peer("bob", 4)?);
    tokio::spawn(host(peer("host", 0)?, listener));
    let (adas, bobs) = (join(&ada, &address).await?, join(&bob, &address).await?);
    tokio::try_join!(play(&ada, adas, Some("2 gems:item_0")), play(&bob, bobs, None)).map(drop)
}

async fn one_part(role: &str, loader: Loader, save: &Path, stack: Option<&str>) -> Result<()> {
    if role == "host" {
        let (peer, listener) =
            (Peer::new("host", loader.side(Side::Server), save)?, TcpListener::bind("127.0.0.1:0").await?);
        println!("{}", listener.local_addr()?);
        return host(peer, listener).await;
    }
    let client = Peer::new("client", loader.side(Side::Client), save)?;
    play(&client, join(&client, role).await?, stack).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::process::ExitCode {
    let result = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => all_parts().await,
        [role, game, mods, save, stack @ ..] => {
            one_part(role, Loader::new(game).mods(mods), save.as_ref(), stack.first().map(String::as_str)).await
        }
        _ => Err("give no arguments, or: host|ADDRESS GAME MODS SAVE [STACK]".into()),
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(std::process::ExitCode::FAILURE, |()| std::process::ExitCode::SUCCESS)
}
