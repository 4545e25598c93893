use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hs2::{Row, Session, Value};
use tempfile::TempDir;

use crate::server::HOW_TO_RUN;
use crate::{Json, Server, beeline};

/// A new database, a session that is in it, and a folder that the server can read. All go when it is
/// dropped.
pub struct Database {
    server: Server,
    name: String,
    session: Session,
    folder: TempDir,
}

impl Database {
    pub fn create(server: Server) -> Result<Self> {
        let mut config = server.config()?;
        config.settings.insert("hive.resultset.use.unique.column.names".into(), "false".into());
        let session = Session::open(&config).context(HOW_TO_RUN)?;
        // The default prefix starts with a dot, which Hadoop takes for a hidden folder.
        let folder = tempfile::Builder::new().prefix("proof_").rand_bytes(12).tempdir()?;
        let name = folder.path().file_name().context("a folder has a name")?.to_string_lossy().to_lowercase();
        let database = Self { server, name, session, folder };
        database.run_script(&format!("CREATE DATABASE {0}; USE {0}", database.name))?;
        Ok(database)
    }

    pub fn server(&self) -> Server {
        self.server
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The JDBC URL of a session in this database.
    pub fn url(&self) -> Result<String> {
        Ok(format!("jdbc:hive2://{}/{}", self.server.config()?.address(), self.name))
    }

    /// For tests of the client. A statement that starts a job must go through the other methods.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Writes a file at `relative` in the test's folder, with the folders above it.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        fs::write(&path, content)?;
        Ok(path)
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// The URI of `relative` in the test's folder, for `LOCATION`.
    pub fn location(&self, relative: impl AsRef<Path>) -> String {
        format!("file://{}", self.path(relative).display())
    }

    pub fn execute(&self, statement: &str) -> Result<()> {
        let _turn = self.server.take_turn()?;
        self.session.execute(statement).with_context(|| format!("running\n{statement}\n"))
    }

    /// For work that may start a job by another way than this session.
    pub fn in_turn<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _turn = self.server.take_turn()?;
        work()
    }

    /// Runs a script in this session, cut into statements as beeline would cut it.
    pub fn run_script(&self, script: &str) -> Result<()> {
        hs2::split_script(script).iter().try_for_each(|statement| self.execute(statement))
    }

    /// Runs a script in this database through real beeline. Its `SET`s do not reach this session.
    pub fn run_script_in_beeline(&self, script: &str) -> Result<()> {
        let _turn = self.server.take_turn()?;
        beeline::run(self, script)
    }

    pub fn query(&self, query: &str) -> Result<Vec<Row>> {
        let _turn = self.server.take_turn()?;
        self.session.query(query).and_then(Iterator::collect).with_context(|| format!("running\n{query}\n"))
    }

    /// Each cell as text, with NULL as `NULL`, for comparing with literals.
    pub fn query_text(&self, query: &str) -> Result<Vec<Vec<String>>> {
        Ok(self.query(query)?.iter().map(|row| row.iter().map(Value::to_string).collect()).collect())
    }

    /// Each row as an object keyed by column name, with nested values parsed.
    ///
    /// Hive's text for a nested value is JSON as long as it holds no binary, union, NaN or map with
    /// keys other than strings. To read those, select the leaves.
    pub fn query_json(&self, query: &str) -> Result<Vec<Json>> {
        let _turn = self.server.take_turn()?;
        let context = || format!("running\n{query}\n");
        let rows = match self.server {
            Server::Spark => self.session.query(&self.with_nested_as_json(query).with_context(context)?),
            _ => self.session.query(query),
        };
        let rows = rows.with_context(context)?;
        let names: Vec<String> = rows.columns().iter().map(|column| column.name.clone()).collect();
        rows.map(|row| {
            let cells =
                names.iter().zip(row.with_context(context)?).map(|(name, cell)| match (self.server, cell) {
                    (Server::Spark, Value::Text(text)) if name.starts_with(AS_JSON) => {
                        Ok((name[AS_JSON.len()..].to_owned(), Json::parse(&text)?))
                    }
                    (_, cell) => Ok((name.trim_start_matches(AS_JSON).to_owned(), Json::from_cell(cell)?)),
                });
            cells.collect::<Result<_>>().map(Json::Object)
        })
        .collect()
    }

    /// Spark does not escape the strings inside a nested value, so such columns are asked for as JSON.
    fn with_nested_as_json(&self, query: &str) -> Result<String> {
        const TIME: &str = "'yyyy-MM-dd HH:mm:ss.SSSSSS'";
        let probe = self.session.query(&format!("SELECT * FROM ({query}) LIMIT 0"))?;
        let columns = probe.columns().iter().map(|column| {
            let name = quote(&column.name);
            if !column.kind.is_nested() {
                return name;
            }
            let options = format!("map('timestampFormat', {TIME}, 'timestampNTZFormat', {TIME})");
            format!("to_json({name}, {options}) AS {}", quote(&format!("{AS_JSON}{}", column.name)))
        });
        Ok(format!("SELECT {} FROM ({query})", columns.collect::<Vec<_>>().join(", ")))
    }
}

/// Marks the name of a column that Spark was asked to turn into JSON.
const AS_JSON: &str = "(as json) ";

impl Drop for Database {
    fn drop(&mut self) {
        // Tidiness only: a failure here must not hide the test's own.
        let _ = self.run_script(&format!("USE default; DROP DATABASE {} CASCADE", self.name));
    }
}

/// A name in backticks.
pub fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}
