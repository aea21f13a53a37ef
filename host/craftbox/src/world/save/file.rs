//! The SQLite file: named records with checksums. Knows nothing of what they hold.

use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use super::error::SaveProblem;

/// "CBOX".
const APPLICATION_ID: i32 = 0x4342_4f58;
/// The newest that this release reads, and the one that it writes.
pub(super) const FORMAT: u32 = 1;
const SCHEMA: [&str; 2] = [
    "CREATE TABLE records (name TEXT PRIMARY KEY, bytes BLOB NOT NULL, checksum INTEGER NOT NULL) STRICT, WITHOUT ROWID",
    "CREATE TABLE summary (checksums INTEGER NOT NULL) STRICT",
];

/// A record's name with its bytes, or with `None` to delete it.
pub(super) type Write = (String, Option<Vec<u8>>);

#[derive(Debug)]
pub(super) struct SaveFile {
    connection: Connection,
    pub(super) path: PathBuf,
    pub(super) format: u32,
}

/// Stands between rusqlite's errors and [`SaveProblem`], so that rusqlite is no part of the public API.
pub(super) struct FileError(SaveProblem);

impl From<FileError> for SaveProblem {
    fn from(error: FileError) -> Self {
        error.0
    }
}

impl From<std::io::Error> for FileError {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
    }
}

impl From<rusqlite::Error> for FileError {
    fn from(error: rusqlite::Error) -> Self {
        let text = crate::printable(&error.to_string()).into_owned();
        Self(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => SaveProblem::InUse,
            Some(ErrorCode::NotADatabase) => SaveProblem::Foreign,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => SaveProblem::Damaged(text),
            Some(_) => SaveProblem::Io(text),
        })
    }
}

impl From<std::io::Error> for SaveProblem {
    fn from(error: std::io::Error) -> Self {
        Self::Io(crate::printable(&error.to_string()).into_owned())
    }
}

/// SQLite does not notice a changed byte inside a value.
fn checksum(name: &str, bytes: &[u8]) -> i64 {
    let mut first = [0; 8];
    blake3::Hasher::new()
        .update(&(name.len() as u64).to_le_bytes())
        .update(name.as_bytes())
        .update(bytes)
        .finalize_xof()
        .fill(&mut first);
    i64::from_le_bytes(first)
}

fn connect(path: &Path) -> Result<Connection, FileError> {
    // Even to look, it has to be able to roll back a save that was cut short. An absolute path is
    // never taken for a URI.
    let connection = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(std::time::Duration::ZERO)?;
    // Another program's database is to be left as it is, and is not to be trusted.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    Ok(connection)
}

/// Without this, a power cut can undo the naming of a file whose contents are safely on the disk.
fn sync_folder(folder: &Path) -> std::io::Result<()> {
    use std::io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match std::fs::File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows, and some file systems, have no way to do it.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        result => result,
    }
}

impl SaveFile {
    /// Writes a new file beside `path` and then gives it that name, so it is there whole or not at all.
    pub(super) fn create(path: &Path, records: Vec<Write>) -> Result<Self, FileError> {
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let draft = tempfile::Builder::new()
            .prefix(".craftbox-")
            .make_in(&folder, |path| std::fs::File::create_new(path))?
            .into_temp_path();
        let mut file = Self { connection: connect(&draft)?, path: path.into(), format: FORMAT };
        let [records_table, summary_table] = SCHEMA;
        file.connection.execute_batch(&format!(
            "BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};
             {records_table}; {summary_table}; INSERT INTO summary VALUES (0); COMMIT"
        ))?;
        file.write(records)?;
        drop(file);
        // A journal that a deleted world left behind would be rolled back into this one.
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        if !path.try_exists()? && Path::new(&journal).try_exists()? {
            std::fs::remove_file(journal)?;
        }
        draft.persist_noclobber(path).map_err(|failure| match failure.error.kind() {
            std::io::ErrorKind::AlreadyExists => FileError(SaveProblem::Exists),
            _ => failure.error.into(),
        })?;
        sync_folder(&folder).inspect_err(|_| _ = std::fs::remove_file(path))?;
        Self::open(path, true)
    }

    /// A writer holds the file, against readers too, until it is dropped.
    pub(super) fn open(path: &Path, is_writer: bool) -> Result<Self, FileError> {
        match std::fs::metadata(path)? {
            metadata if !metadata.is_file() => return Err(FileError(SaveProblem::Foreign)),
            metadata if metadata.len() == 0 => return Err(FileError(SaveProblem::Damaged("the file is empty".into()))),
            _ => {}
        }
        let connection = connect(path)?;
        if connection.pragma_query_value(None, "application_id", |row| row.get::<_, i32>(0))? != APPLICATION_ID {
            return Err(FileError(SaveProblem::Foreign));
        }
        let found: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let format = u32::try_from(found).ok().filter(|format| (1..=FORMAT).contains(format));
        let format = format.ok_or(FileError(SaveProblem::Format { found, supported: FORMAT }))?;
        // A view or a trigger in a stranger's file could run for ever.
        let schema = connection
            .prepare("SELECT sql FROM sqlite_schema ORDER BY name")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<Vec<String>, _>>()?;
        if schema != SCHEMA {
            return Err(FileError(SaveProblem::Damaged("its tables are not a save's".into())));
        }
        if is_writer {
            connection
                .execute_batch("PRAGMA synchronous = FULL; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")?;
        }
        Ok(Self { connection, path: path.into(), format })
    }

    pub(super) fn read(&mut self) -> Result<Vec<(String, Vec<u8>)>, FileError> {
        let transaction = self.connection.transaction()?;
        let verdict: String = transaction.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(FileError(SaveProblem::Damaged(crate::printable(&verdict).into())));
        }
        let (mut records, mut sum) = (Vec::new(), 0i64);
        let mut statement = transaction.prepare("SELECT name, bytes, checksum FROM records")?;
        for row in statement
            .query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, Vec<u8>>(1)?, row.get::<_, i64>(2)?)))?
        {
            let (name, bytes, stored) = row?;
            if checksum(&name, &bytes) != stored {
                return Err(FileError(SaveProblem::damaged_record(&name, "it does not match its checksum")));
            }
            sum = sum.wrapping_add(stored);
            records.push((name, bytes));
        }
        if sum != transaction.query_row("SELECT checksums FROM summary", [], |row| row.get::<_, i64>(0))? {
            return Err(FileError(SaveProblem::Damaged("records are missing".into())));
        }
        Ok(records)
    }

    pub(super) fn read_record(&mut self, name: &str) -> Result<Vec<u8>, FileError> {
        let mut statement = self.connection.prepare_cached("SELECT bytes, checksum FROM records WHERE name = ?")?;
        match statement.query_row([name], |row| Ok((row.get::<_, Vec<u8>>(0)?, row.get::<_, i64>(1)?))).optional()? {
            Some((bytes, stored)) if checksum(name, &bytes) == stored => Ok(bytes),
            _ => Err(FileError(SaveProblem::damaged_record(name, "it is missing, or does not match its checksum"))),
        }
    }

    /// One transaction.
    pub(super) fn write(&mut self, records: Vec<Write>) -> Result<(), FileError> {
        let transaction = self.connection.transaction()?;
        let mut sum: i64 = transaction.query_row("SELECT checksums FROM summary", [], |row| row.get(0))?;
        for (name, bytes) in records {
            let old = transaction
                .prepare_cached("SELECT checksum FROM records WHERE name = ?")?
                .query_row([&name], |row| row.get(0))
                .optional()?;
            let new = bytes.as_deref().map(|bytes| checksum(&name, bytes));
            sum = sum.wrapping_sub(old.unwrap_or(0)).wrapping_add(new.unwrap_or(0));
            match bytes {
                _ if old == new => 0,
                Some(bytes) => {
                    transaction.prepare_cached("REPLACE INTO records VALUES (?, ?, ?)")?.execute((name, bytes, new))?
                }
                None => transaction.prepare_cached("DELETE FROM records WHERE name = ?")?.execute([name])?,
            };
        }
        transaction.execute("UPDATE summary SET checksums = ?1 WHERE checksums != ?1", [sum])?;
        Ok(transaction.commit()?)
    }

    /// Copies the save to the first free `NAME.backup-N`.
    pub(super) fn back_up(&mut self) -> Result<PathBuf, FileError> {
        let numbered = |number: u32| {
            let mut name = self.path.clone().into_os_string();
            name.push(format!(".backup-{number}"));
            PathBuf::from(name)
        };
        let path = (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        Self::create(&path, self.read()?.into_iter().map(|(name, bytes)| (name, Some(bytes))).collect())?;
        Ok(path)
    }
}
