//! `hivesmith profile --hive`: the engine's tasks give the script that a local scan gives.

use std::fs;

use anyhow::Result;
use proof::{Database, Ran, Server, hivesmith, on_every_server, on_servers};

const FILES: [(&str, &str); 3] = [
    ("data/dt=1/a.json", "{\"id\":1,\"at\":\"2024-03-05T08:00:00Z\",\"note\":\"tab\\t \\\\ é\",\t\"n\":1}\n"),
    (
        "data/dt=1/b c.json",
        "{\"id\":2,\"in\":{\"wide\":123456789012345678901234567890}}\n{\"id\":3,\"n\":0.5}\n",
    ),
    ("data/dt=2/a.json", "{\"id\":4,\"by\":{\"100001\":true},\"last\":[1]}"),
];

/// Its statements without comments, with their lines sorted, since the tasks may finish in any order.
fn statements(database: &Database, input: &str) -> Result<Vec<String>> {
    let mut command = hivesmith()?;
    command
        .args(["ddl", "--location", "/data", "--engine", database.server().name()])
        .arg(database.path(input));
    let ran = Ran::of(&mut command)?;
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(ran.stdout.contains("4 records in 3 files") && ran.stdout.contains("PARTITIONED BY"), "{ran:?}");
    let code = ran.stdout.lines().filter(|line| !line.starts_with("--"));
    let mut lines: Vec<String> = code.map(|line| line.trim_end_matches(',').to_owned()).collect();
    lines.sort();
    Ok(lines)
}

/// Returns what the command said.
fn profile(database: &Database, options: &[&str]) -> Result<String> {
    FILES.iter().try_for_each(|(path, text)| database.write(path, text).map(drop))?;
    let mut command = hivesmith()?;
    command
        .args(["profile", "--hive", &database.url()?, "--location", &database.location("data")])
        .args(options);
    let ran = database.in_turn(|| Ran::of(&mut command))?;
    assert!(ran.code == Some(0) && !ran.stdout.contains("tab"), "{ran:?}");
    database.write("profile", &ran.stdout)?;
    assert_eq!(statements(database, "profile")?, statements(database, "data")?);
    Ok(ran.stderr)
}

#[test]
fn several_tasks_profile_the_files_where_they_lie() {
    on_every_server(|database| {
        // Spark keeps an added file by its name for as long as it runs.
        let program = database.path(database.name());
        fs::copy(hivesmith()?.get_program(), &program)?;
        let said = profile(database, &["--program", &program.to_string_lossy()])?;
        assert!(said.starts_with("Merged the profiles of") && said.contains("tasks"), "{said}");
        Ok(())
    });
}

#[test]
fn the_lines_are_streamed_where_no_program_runs() {
    on_servers(&[Server::Hive4, Server::Spark], |database| {
        let said = profile(database, &["--program", &database.path("missing").to_string_lossy()])?;
        assert!(said.contains("streamed"), "{said}");
        Ok(())
    });
}
