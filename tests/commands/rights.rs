//! A file that `-o` replaces keeps its rights, and never gets wider ones.

use crate::sandbox::{Sandbox, has};

const BUILD: &str = "locktable build -d 0001 -o";
const STRACE: &str = "strace -f -o /dev/null";

/// The name of 255 bytes can't take a suffix, and so is replaced by way of a named file.
fn names() -> [String; 2] {
    ["t.lkt".to_owned(), "x".repeat(255)]
}

/// The rights of a file after `prepare` has set them and a build has replaced it. It is `$file` to `prepare`,
/// and the build runs under `launcher`.
fn rights_after(prepare: &str, launcher: &str) -> String {
    let [first, second] = names().map(|file| {
        let sandbox = Sandbox::new();
        sandbox.out(&format!("file={file}; umask 022; echo old > $file; {prepare}"));
        sandbox.out(&format!("umask 022; {launcher} {BUILD} {file}"));
        assert_eq!(sandbox.out(&format!("lockquery -t {file} 0002")), "4\n");
        sandbox.out(&format!("echo $(stat -c %a {file}) $(getfacl -cnsE {file})"))
    });
    assert_eq!(first, second);
    first.trim_end().to_owned()
}

fn has_access_lists() -> bool {
    has(": > file; setfacl -m u:1234:r file")
}

#[test]
fn an_access_list_is_kept_and_none_is_gained() {
    if has_access_lists() {
        assert_eq!(
            rights_after("chmod 600 $file; setfacl -m u:1234:rw $file", ""),
            "660 user::rw- user:1234:rw- group::--- mask::rw- other::---"
        );
        assert_eq!(rights_after("chmod 640 $file; setfacl -d -m u:1234:rw .", ""), "640");
    }
}

#[test]
fn a_refused_step_leaves_the_file_to_its_owner() {
    if has_access_lists() && has(&format!("{STRACE} true")) {
        let refusing = |call| format!("{STRACE} -e inject={call}:error=EPERM");
        assert_eq!(rights_after("chmod 600 $file", &refusing("fchmod")), "600");
        let with_list = "chmod 600 $file; setfacl -m u:1234:rw $file";
        assert_eq!(rights_after(with_list, &refusing("fsetxattr")), "600");
    }
}

#[test]
#[ignore = "needs root"]
fn root_with_fewer_capabilities_widens_nothing() {
    let without = |capability| format!("setpriv --bounding-set -{capability}");
    let foreign = |mode| format!("chown 1234:1234 $file; chmod {mode} $file");
    assert_eq!(rights_after(&foreign("6750"), ""), "6750");
    for mode in ["600", "664"] {
        assert_eq!(rights_after(&foreign(mode), &without("fowner")), mode);
    }

    // The new file is root's, and is in root's group.
    for (old, new) in [("640", "600"), ("664", "644"), ("604", "600"), ("6755", "755")] {
        assert_eq!(rights_after(&foreign(old), &without("chown")), new);
    }
    assert_eq!(
        rights_after(&(foreign("640") + "; setfacl -m u:4321:r $file"), &without("chown")),
        "640 user::rw- user:4321:r-- group::--- mask::r-- other::---"
    );
}

#[test]
#[ignore = "needs root"]
fn a_group_that_a_user_namespace_does_not_map_is_not_kept() {
    // There, the folder's group and the file's both look like 65534.
    let prepare = "chown 0:5000 .; chmod 2770 .; chown 0:6000 $file; chmod 660 $file";
    assert_eq!(rights_after(prepare, "unshare --map-root-user"), "600");
    assert_eq!(rights_after("chown 65534:65534 $file; chmod 660 $file", ""), "660");
}
