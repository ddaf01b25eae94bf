//! Lets the programs of this crate find libtorch and MuJoCo with no environment variable set. A
//! wheel is built with `LTLC_NO_RPATH`, as its libraries will be elsewhere: see `launcher/`.

fn main() {
    let read = |variable: &str| {
        println!("cargo::rerun-if-env-changed={variable}");
        std::env::var(variable).ok()
    };
    if let (None, Some(torch), Some(mujoco)) =
        (read("LTLC_NO_RPATH"), read("LIBTORCH"), read("MUJOCO_DYNAMIC_LINK_DIR"))
    {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{torch}/lib:{mujoco}");
    }
}
