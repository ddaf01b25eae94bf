//! Policies that PyTorch has loaded, changed in form, and saved again.

use ltlc_runtime::file::PolicyFile;

use crate::{Folder, ROOT};

const RESAVE: &str = "
policy = torch.load('ant.pt', weights_only=True)
def save(name, change, everything=False, **options):
    changed = {k: change(v) if everything or v.is_floating_point() else v for k, v in policy.items()}
    torch.save(changed, name + '.pt', **options)
save('transposed', lambda v: v.t().contiguous().t(), everything=True)
save('parameters', torch.nn.Parameter)
save('strided', lambda v: torch.stack([v * 0, v], -1)[..., 1], everything=True)
save('double', torch.Tensor.double)
save('protocol', torch.nn.Parameter, pickle_protocol=5)
save('all_double', torch.Tensor.double, everything=True)
save('half', torch.Tensor.half)
save('bfloat', torch.Tensor.bfloat16, everything=True)
save('half_back', lambda v: v.half().float())
save('bfloat_back', lambda v: v.bfloat16().float(), everything=True)
floats = {k: v for k, v in policy.items() if v.is_floating_point()}
parts = torch.cat([v.flatten() for v in floats.values()]).split([v.numel() for v in floats.values()])
shared = {k: part.view(v.shape) for (k, v), part in zip(floats.items(), parts)}
torch.save(collections.OrderedDict(policy | shared), 'shared.pt')
torch.save(policy | {'vast': torch.zeros(1).expand(2**20, 2**20)}, 'vast.pt')
";

#[test]
fn the_form_of_a_tensor_makes_no_difference() {
    let folder = Folder::with(&[]);
    folder.ok(&format!("cp '{ROOT}/policies/ant.pt' ."));
    folder.python(&format!("import collections, torch{RESAVE}"));
    let open = |name: &str| PolicyFile::open(&folder.path(&format!("{name}.pt")));
    for same in ["transposed", "parameters", "strided", "double", "protocol", "shared"] {
        assert!(open(same).unwrap() == open("ant").unwrap(), "{same}");
    }
    for short in ["half", "bfloat"] {
        assert!(open(short).unwrap() == open(&format!("{short}_back")).unwrap(), "{short}");
    }
    assert!(open("vast").is_err());

    let steps = |policy: &str| {
        let arguments = format!("--env ant16 -f 'F room(0,1)' --episodes 2 --policy {policy}.pt");
        folder.all_succeed(&arguments).remove(0)["total_steps"].clone()
    };
    assert_eq!(steps("all_double"), steps("ant"));
}
