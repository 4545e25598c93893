//! Runs the command in a folder of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A new working folder with these files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The exit code, stdout and stderr.
pub fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let command =
        Command::new(env!("CARGO_BIN_EXE_hivesmith")).args(arguments.split(' ')).current_dir(folder).output();
    let (output, text) = (command.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}
