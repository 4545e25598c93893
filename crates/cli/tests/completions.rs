//! `hivesmith completions`.

mod common;

use std::process::Command;

use common::{folder, run};

#[test]
fn bash_completes_commands_options_and_their_values() {
    let (_, script, _) = run(folder(&[]).path(), "completions bash");
    let place = folder(&[("hivesmith.bash", &script)]);
    let complete = |line: &str| {
        let press_tab = r#"source ./hivesmith.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _hivesmith "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"; echo "${COMPREPLY[*]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", press_tab, "bash"]).args(line.split(' ')).current_dir(place.path());
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("hivesmith mig"), "migrate\n");
    assert_eq!(complete("hivesmith ddl --loc"), "--location\n");
    assert_eq!(complete("hivesmith ddl --engine sp"), "spark\n");
}

#[test]
fn each_shell_gets_a_script_and_an_unknown_one_is_refused() {
    let place = folder(&[]);
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        let (code, script, _) = run(place.path(), &format!("completions {shell}"));
        assert!(code == 0 && script.contains("partition-by"), "{shell}: {script}");
    }
    let (code, _, message) = run(place.path(), "completions csh");
    assert!(code == 2 && message.contains("bash"), "{message}");
}
