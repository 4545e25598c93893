//! The manual: its commands run, its links lead somewhere, and its generated pages are fresh.
//!
//! `HIVESMITH_WRITE_DOCS=1 cargo test -p hivesmith-cli --test manual` writes the generated pages anew.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use hivesmith_engine::Code;
use walkdir::WalkDir;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root().join("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The lines that call `hivesmith` in the blocks of one language.
fn commands(page: &str, language: &str) -> Vec<String> {
    let blocks =
        page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&format!("{language}\n")));
    let text = blocks.collect::<String>().replace("\\\n", " ");
    let lines = text.lines().map(|line| line.trim_start_matches("$ "));
    lines.filter(|line| line.starts_with("hivesmith ")).map(str::to_owned).collect()
}

fn hivesmith(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_hivesmith")).args(arguments).output().unwrap()
}

/// Each page has its own copy of `examples/`, and its commands run in order.
#[test]
fn commands_run() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_hivesmith")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut count = 0;
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for entry in WalkDir::new(root().join("examples")).into_iter().map(Result::unwrap) {
            let copy = folder.path().join(entry.path().strip_prefix(root()).unwrap());
            if entry.path().is_dir() { fs::create_dir(copy) } else { fs::copy(entry.path(), copy).map(drop) }
                .unwrap();
        }
        for line in commands(&page, "sh") {
            assert!(!line.contains(" serve") && !line.contains("jdbc:"), "{line} belongs in a console block");
            let ran = Command::new("sh")
                .args(["-c", &line])
                .env("PATH", &search_path)
                .current_dir(&folder)
                .output()
                .unwrap();
            let said = String::from_utf8_lossy(&ran.stderr);
            assert!(matches!(ran.status.code(), Some(0 | 1 | 3)), "{}: {line}\n{said}", path.display());
            count += 1;
        }
    }
    assert!(count > 10, "only {count} commands were found");
}

/// Those in `console` blocks need a server, so only their options are checked.
#[test]
fn commands_for_servers_have_real_options() {
    for (path, page) in pages() {
        for line in commands(&page, "console") {
            let words = shlex::split(&line).unwrap();
            let help = hivesmith(&[&words[1], "--help"]);
            assert!(help.status.success(), "{}: {line}", path.display());
            let help = String::from_utf8(help.stdout).unwrap();
            let own = words.iter().take_while(|word| !["|", "&&"].contains(&word.as_str()));
            for option in own.filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next())
            {
                assert!(
                    help.split_whitespace().any(|word| word == option),
                    "{}: {option} in {line}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn links_lead_somewhere() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{}: {target}", path.display());
        }
    }
}

#[test]
fn the_page_of_findings_is_fresh() {
    let rows = Code::ALL.iter().map(|code| format!("| `{}` | {} |\n", code.name(), code.meaning()));
    let head = "# Findings

A finding has a stable code and a severity, and where they apply a path, a count, the first place, and a fix that the page
applies in one click. An **error** means that something will fail or be lost until you act. A **warning** asks you to look
before you rely on the script, and is repeated in its header. A **note** is a choice that loses nothing, or that you made.

This page is generated from the code.

| Code | Meaning |
| --- | --- |
";
    assert_fresh("findings.md", &(head.to_owned() + &rows.collect::<String>()));
}

#[test]
fn the_page_of_commands_is_fresh() {
    let help = |arguments: &[&str]| String::from_utf8(hivesmith(arguments).stdout).unwrap();
    let overview = help(&["-h"]);
    let listed =
        overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let shared = help(&["ddl", "-h"]);
    let mut page = "# The command

`INPUT` is a file, a folder, or `-` for standard input. Results go to stdout, and findings and progress to stderr. Exit
code 2 always means bad usage or unreadable input. An option that a command shares with `ddl` is listed only there.

This page is generated from the code.
"
    .to_owned();
    for command in listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help") {
        let long = help(&[command, "--help"]);
        let (about, _) = long.split_once("Usage:").unwrap();
        let (summary, details) = about.split_once("\n\n").unwrap();
        page += &format!("\n## {command}\n\n{summary}. {}", details.trim()).trim_end().replace("..", ".");
        let short = help(&[command, "-h"]);
        let usage = short.lines().find(|line| line.starts_with("Usage:")).unwrap();
        page += &format!(
            "\n\n`{}`\n\n| Option | Meaning |\n| --- | --- |\n",
            usage.trim_start_matches("Usage: ")
        );
        for (option, meaning) in options(&short) {
            if command == "ddl" || !options(&shared).contains(&(option.clone(), meaning.clone())) {
                page += &format!("| `{option}` | {meaning} |\n");
            }
        }
    }
    assert_fresh("cli.md", &page);
}

/// Clap puts a meaning beside its option, or on the next line.
fn options(help: &str) -> Vec<(String, String)> {
    let mut options: Vec<(String, String)> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with("  ")).map(|line| line.replace('|', "\\|")) {
        match (line.starts_with("          "), options.last_mut()) {
            (true, Some((_, meaning))) => *meaning += line.trim(),
            _ => {
                let (option, meaning) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
                options.push((option.to_owned(), meaning.trim().to_owned()));
            }
        }
    }
    options.retain(|(option, _)| option != "-h, --help");
    options
}

fn assert_fresh(name: &str, text: &str) {
    let path = root().join("docs").join(name);
    if env::var_os("HIVESMITH_WRITE_DOCS").is_some() {
        fs::write(&path, text).unwrap();
    }
    assert!(fs::read_to_string(path).is_ok_and(|page| page == text), "docs/{name} is stale: see {}", file!());
}
