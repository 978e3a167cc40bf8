//! On exfat-fuse, which ignores letter case but gives each spelling of a name an inode of its own.

use crate::sandbox::Sandbox;

/// The output and the messages of a `line` that runs on a new file system.
fn on_exfat(line: &str) -> String {
    Sandbox::new().out(&format!(
        "truncate -s 8M image; mkfs.exfat image > /dev/null; mkdir disk
         mount -t exfat-fuse -o loop image disk > /dev/null; trap 'umount disk' EXIT
         (cd disk; {line}) 2>&1"
    ))
}

#[test]
#[ignore = "needs root"]
fn a_set_that_is_renamed_to_another_case_has_its_new_table() {
    let renamed = |deadend: &str, flags: &str| {
        on_exfat(&format!(
            "build() {{ printf 'set,deadend\\n%s' $1 | locktable build -q --sets - --dir d $2 &> /dev/null; }}
             build Front,0001; build front,{deadend} '{flags}' || echo refused
             ls d; lockquery -t d/* 0002"
        ))
    };
    for flags in ["--others delete", "--others delete --match-names exact"] {
        assert_eq!(renamed("0001", flags), "front.lkt\n4\n");
        assert_eq!(renamed("0002", flags), "front.lkt\n-1\n");
    }
    assert_eq!(renamed("0002", "--others keep --match-names exact"), "refused\nFront.lkt\n4\n");
}

#[test]
#[ignore = "needs root"]
fn no_input_is_written_over_under_another_case() {
    for line in [
        "locktable build Sub/A.LKT -o sub/a.lkt",
        "locktable build - -o sub/a.lkt < Sub/A.LKT",
        "locktable build --sets Sub/A.LKT --dir sub",
        "locktable build --sets - --dir sub < Sub/A.LKT",
        "lockquery --builtin open --targets Sub/A.LKT --column deadend >> sub/a.lkt",
    ] {
        let said = on_exfat(&format!(
            "mkdir Sub; printf 'set,deadend\\na,0001' > Sub/A.LKT; {line} || cat Sub/*"
        ));
        assert!(said.contains(" is also ") && said.ends_with("\nset,deadend\na,0001"), "{said}");
    }
}
