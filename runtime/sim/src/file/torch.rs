//! The format of `torch.save`, for a flat dict of tensors: a zip archive that holds a pickle of
//! the dict and one entry of raw little-endian numbers for each tensor.
//!
//! libtorch cannot write this form, and its reader trusts its input. Ours interprets only the
//! pickle opcodes that build data, so loading a file never runs code.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use zip::CompressionMethod::Stored;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A tensor at rest: plain data that threads can share.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The size of each dimension.
    pub shape: Vec<usize>,
    /// The elements, last index fastest.
    pub data: Data,
}

/// The elements of an [`Array`].
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// `torch.float32`, to which other kinds of number are converted when they are read.
    Floats(Vec<f32>),
    /// `torch.uint8`.
    Bytes(Vec<u8>),
}

impl Array {
    /// The elements as bytes, if they are, or if they were before `.double()` or the like.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let whole = |&x: &f32| Some(x as u8).filter(|&byte| f32::from(byte) == x);
        match &self.data {
            Data::Bytes(bytes) => Some(bytes.clone()),
            Data::Floats(floats) => floats.iter().map(whole).collect(),
        }
    }
}

/// The contents of a file.
pub type Arrays = BTreeMap<String, Array>;

fn strides(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len()).map(|rest| shape[rest..].iter().product()).collect()
}

/// The bytes that `torch.load` reads back as `arrays`.
pub fn save(arrays: &Arrays) -> Result<Vec<u8>> {
    let text = |s: &str| [b"X", &(s.len() as u32).to_le_bytes()[..], s.as_bytes()].concat();
    let int = |n: usize| [b"J", &(n as u32).to_le_bytes()[..]].concat();
    let tuple = |items: &[usize]| {
        [b"(".to_vec(), items.iter().flat_map(|&n| int(n)).collect(), b"t".to_vec()].concat()
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| -> Result<()> {
        let options = SimpleFileOptions::DEFAULT.compression_method(Stored).with_alignment(64);
        archive.start_file(format!("policy/{name}"), options)?;
        Ok(archive.write_all(bytes)?)
    };
    let mut pickle = b"\x80\x02}(".to_vec();
    for (key, (name, Array { shape, data })) in arrays.iter().enumerate() {
        let (storage, bytes) = match data {
            Data::Floats(floats) => {
                ("Float", floats.iter().flat_map(|x| x.to_le_bytes()).collect())
            }
            Data::Bytes(bytes) => ("Byte", bytes.clone()),
        };
        add(&format!("data/{key}"), &bytes)?;
        // name: _rebuild_tensor_v2(storage, offset, shape, strides, requires_grad, hooks)
        let parts: [&[u8]; 12] = [
            &text(name),
            b"ctorch._utils\n_rebuild_tensor_v2\n((",
            &text("storage"),
            &format!("ctorch\n{storage}Storage\n").into_bytes(),
            &text(&key.to_string()),
            &text("cpu"),
            &int(shape.iter().product()),
            b"tQ",
            &int(0),
            &tuple(shape),
            &tuple(&strides(shape)),
            b"\x89ccollections\nOrderedDict\n)RtR",
        ];
        pickle.extend(parts.concat());
    }
    pickle.extend(b"u.");
    add("data.pkl", &pickle)?;
    add("byteorder", b"little")?;
    add("version", b"3\n")?;
    Ok(archive.finish()?.into_inner())
}

/// Why bytes could not be read as a dict of tensors.
#[derive(Debug)]
pub enum Unreadable {
    /// It began as an archive, and is cut off or corrupt.
    Damaged(anyhow::Error),
    /// It is something else than a flat dict of tensors.
    Foreign,
}

/// The dict of tensors that `torch.save` wrote as `bytes`.
pub fn load(bytes: &[u8]) -> Result<Arrays, Unreadable> {
    if !bytes.starts_with(b"PK") && !bytes.is_empty() {
        return Err(Unreadable::Foreign);
    }
    let mut entries = unzip(bytes).map_err(Unreadable::Damaged)?;
    let pickle = entries.remove("data.pkl").ok_or(Unreadable::Foreign)?;
    let items = unpickle(&pickle).ok_or(Unreadable::Foreign)?;
    // Views can repeat their storage without end, so what they come to is limited too.
    let mut room = (4 * bytes.len()).max(1 << 20);
    let read = |(name, tensor): (Rc<str>, Rc<View>)| {
        room = room.checked_sub(tensor.shape.iter().product())?;
        Some((name.to_string(), tensor.array(entries.get(&format!("data/{}", tensor.key))?)?))
    };
    items.into_iter().map(read).collect::<Option<_>>().ok_or(Unreadable::Foreign)
}

/// The entries of an archive, by their names below its one folder.
fn unzip(bytes: &[u8]) -> Result<FxHashMap<String, Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut entries = FxHashMap::default();
    let mut total = 0;
    for index in 0..archive.len() {
        // `torch.save` compresses nothing, so no entry that we need is larger than the file.
        if archive.by_index_raw(index)?.compression() != Stored {
            continue;
        }
        let mut entry = archive.by_index(index)?;
        let mut contents = Vec::new();
        total += entry.read_to_end(&mut contents)?;
        ensure!(total <= bytes.len(), "its entries overlap");
        let path = String::from_utf8(entry.name_raw().to_vec()).context("an entry's name")?;
        let name = path.split_once('/').map_or(path.as_str(), |(_, name)| name);
        if name == "byteorder" && contents != b"little" {
            bail!("it was saved on a big-endian machine");
        }
        entries.insert(name.to_owned(), contents);
    }
    Ok(entries)
}

/// A tensor as the pickle describes it: a way to walk a storage, which other tensors may share.
struct View {
    /// The storage's class, which says what kind of number it holds.
    storage: Rc<str>,
    key: Rc<str>,
    offset: usize,
    shape: Rc<[usize]>,
    strides: Rc<[usize]>,
}

impl View {
    fn array(&self, bytes: &[u8]) -> Option<Array> {
        let data = match self.storage.strip_prefix("torch ")?.strip_suffix("Storage")? {
            "Byte" | "Bool" => Data::Bytes(self.elements(bytes, u8::from_le_bytes)?),
            "Float" => Data::Floats(self.elements(bytes, f32::from_le_bytes)?),
            "Double" => Data::Floats(self.elements(bytes, |x| f64::from_le_bytes(x) as f32)?),
            "Half" => Data::Floats(self.elements(bytes, half)?),
            "BFloat16" => Data::Floats(
                self.elements(bytes, |[low, high]| f32::from_le_bytes([0, 0, low, high]))?,
            ),
            "Int" => Data::Floats(self.elements(bytes, |x| i32::from_le_bytes(x) as f32)?),
            "Long" => Data::Floats(self.elements(bytes, |x| i64::from_le_bytes(x) as f32)?),
            _ => return None,
        };
        Some(Array { shape: self.shape.to_vec(), data })
    }

    /// The elements, last index fastest, if all of them lie within `storage`.
    fn elements<const WIDTH: usize, T>(
        &self,
        storage: &[u8],
        decode: impl Fn([u8; WIDTH]) -> T,
    ) -> Option<Vec<T>> {
        if self.shape.contains(&0) {
            return Some(Vec::new());
        }
        let mut places = vec![self.offset];
        for (&size, &stride) in self.shape.iter().zip(&*self.strides) {
            let along = |first: usize| (0..size).map(move |i| first.saturating_add(i * stride));
            places = places.into_iter().flat_map(along).collect();
        }
        let storage = storage.as_chunks().0;
        places.into_iter().map(|place| storage.get(place).copied().map(&decode)).collect()
    }
}

/// The value of a 16-bit IEEE float.
fn half(bytes: [u8; 2]) -> f32 {
    let bits = u16::from_le_bytes(bytes);
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f32::from(bits & 1023) / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f32.powi(-14),
        31 => f32::NAN,
        _ => (1.0 + fraction) * 2_f32.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// What a pickle of tensors can put on its stack. Only `Arguments` holds other values, and never
/// its like, so nothing nests deeply.
#[derive(Clone)]
enum Value {
    Mark,
    Dict,
    Flag,
    Int(usize),
    Ints(Rc<[usize]>),
    Text(Rc<str>),
    Global(Rc<str>),
    Storage(Rc<str>, Rc<str>),
    Arguments(Rc<[Value]>),
    Tensor(Rc<View>),
}

fn tuple(items: Vec<Value>) -> Option<Value> {
    let int = |item: &Value| if let Value::Int(n) = item { Some(*n) } else { None };
    if items.len() > 8 || items.iter().any(|item| matches!(item, Value::Arguments(_))) {
        return None;
    }
    Some(
        items
            .iter()
            .map(int)
            .collect::<Option<_>>()
            .map_or(Value::Arguments(items.into()), Value::Ints),
    )
}

fn call(function: &str, arguments: &Value) -> Option<Value> {
    use Value::{Arguments, Int, Ints, Storage};
    match (function, arguments) {
        ("collections OrderedDict", Ints(_)) => Some(Value::Dict),
        ("torch._utils _rebuild_tensor_v2", Arguments(arguments)) => match arguments[..] {
            [
                Storage(ref storage, ref key),
                Int(offset),
                Ints(ref shape),
                Ints(ref strides),
                ..,
            ] => {
                shape.iter().try_fold(1_usize, |count, &n| count.checked_mul(n.max(1)))?;
                let (storage, key) = (storage.clone(), key.clone());
                let (shape, strides) = (shape.clone(), strides.clone());
                (shape.len() == strides.len())
                    .then(|| Value::Tensor(Rc::new(View { storage, key, offset, shape, strides })))
            }
            _ => None,
        },
        ("torch._utils _rebuild_parameter", Arguments(arguments)) => arguments.first().cloned(),
        _ => None,
    }
}

/// The items of a pickled dict of tensors, in protocol 2 or later.
fn unpickle(mut input: &[u8]) -> Option<Vec<(Rc<str>, Rc<View>)>> {
    fn number(input: &mut &[u8], width: usize) -> Option<usize> {
        Some(input.split_off(..width)?.iter().rev().fold(0, |n, &b| n << 8 | usize::from(b)))
    }
    fn line<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
        let end = input.iter().position(|&byte| byte == b'\n')?;
        Some(str::from_utf8(input.split_off(..=end)?).ok()?.trim_end())
    }
    fn since_mark(stack: &mut Vec<Value>) -> Option<Vec<Value>> {
        let mark = stack.iter().rposition(|value| matches!(value, Value::Mark))?;
        Some(stack.drain(mark..).skip(1).collect())
    }
    fn last(stack: &mut Vec<Value>, count: usize) -> Option<Vec<Value>> {
        Some(stack.split_off(stack.len().checked_sub(count)?))
    }

    let (mut stack, mut items) = (Vec::new(), Vec::new());
    let mut memo = FxHashMap::<usize, Value>::default();
    loop {
        let opcode = *input.split_off_first()?;
        let width = match opcode {
            0x80 | b'K' | b'q' | b'h' | 0x8c => 1,
            b'M' => 2,
            b'J' | b'X' | b'r' | b'j' => 4,
            0x95 => 8,
            _ => 0,
        };
        let operand = number(&mut input, width)?;
        let value = match opcode {
            0x80 | 0x95 => continue,
            b'.' => return matches!(stack[..], [Value::Dict]).then_some(items),
            b'(' => Value::Mark,
            b'}' => Value::Dict,
            0x88 | 0x89 => Value::Flag,
            b'K' | b'M' | b'J' => Value::Int(operand),
            b'X' | 0x8c => Value::Text(str::from_utf8(input.split_off(..operand)?).ok()?.into()),
            b'c' => Value::Global(format!("{} {}", line(&mut input)?, line(&mut input)?).into()),
            0x93 => match &last(&mut stack, 2)?[..] {
                [Value::Text(module), Value::Text(name)] if module.len() + name.len() < 100 => {
                    Value::Global(format!("{module} {name}").into())
                }
                _ => return None,
            },
            b')' => tuple(Vec::new())?,
            0x85..=0x87 => tuple(last(&mut stack, usize::from(opcode - 0x84))?)?,
            b't' => tuple(since_mark(&mut stack)?)?,
            b'h' | b'j' => memo.get(&operand)?.clone(),
            b'q' | b'r' | 0x94 => {
                let slot = if opcode == 0x94 { memo.len() } else { operand };
                memo.insert(slot, stack.last()?.clone());
                continue;
            }
            b'Q' => match stack.pop()? {
                Value::Arguments(id) => match &id[..] {
                    [_, Value::Global(storage), Value::Text(key), ..] => {
                        Value::Storage(storage.clone(), key.clone())
                    }
                    _ => return None,
                },
                _ => return None,
            },
            b'R' => match &last(&mut stack, 2)?[..] {
                [Value::Global(function), arguments] => call(function, arguments)?,
                _ => return None,
            },
            b's' | b'u' => {
                let new = if opcode == b's' { last(&mut stack, 2) } else { since_mark(&mut stack) };
                for pair in new?.chunks(2) {
                    let [Value::Text(name), Value::Tensor(view)] = pair else { return None };
                    items.push((name.clone(), view.clone()));
                }
                continue;
            }
            _ => return None,
        };
        stack.push(value);
    }
}
