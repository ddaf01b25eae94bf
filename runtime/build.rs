//! Lets the programs of this crate find libtorch and MuJoCo with no environment variable set.

fn main() {
    for (variable, below) in [("LIBTORCH", "/lib"), ("MUJOCO_DYNAMIC_LINK_DIR", "")] {
        println!("cargo::rerun-if-env-changed={variable}");
        if let Ok(folder) = std::env::var(variable) {
            println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}{below}");
        }
    }
}
