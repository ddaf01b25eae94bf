//! Lets the programs of this crate find libtorch and MuJoCo with no environment variable set: where
//! they are now or, for a package that is installed elsewhere, where `LTLC_RPATH` says.

fn main() {
    let read = |variable: &str| {
        println!("cargo::rerun-if-env-changed={variable}");
        std::env::var(variable).ok()
    };
    let here = || Some(format!("{}/lib:{}", read("LIBTORCH")?, read("MUJOCO_DYNAMIC_LINK_DIR")?));
    if let Some(folders) = read("LTLC_RPATH").or_else(here) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folders}");
    }
}
