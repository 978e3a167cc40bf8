//! What bash offers when Tab is pressed.

use crate::sandbox::Sandbox;

#[test]
fn bash_offers_whole_file_names_and_only_where_a_file_belongs() {
    let sandbox = Sandbox::new();
    sandbox.write("my lock.lkt", "");
    for (line, offered) in [
        ("lockquery --table my", "my lock.lkt"),
        ("locktable build --sets my", "my lock.lkt"),
        ("lockquery --builtin my", "my"),
        ("locktable build -d my", "my"),
        ("lockquery --format cs", "csv"),
    ] {
        // `compopt` works only at a prompt.
        let script = format!(
            "set -- {line}; source <($1 --completions bash); compopt() {{ :; }}
             COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))
             _$1 $1 \"${{@: -1}}\" \"${{@: -2:1}}\"; printf '%s\\n' \"${{COMPREPLY[@]}}\""
        );
        assert_eq!(sandbox.out(&script), format!("{offered}\n"), "{line}");
    }
}
