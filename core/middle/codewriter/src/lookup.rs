//! What the interpreter does when it arrives at a merge point: finds the key's code, or counts.
//!
//! A bucket has one counter, which belongs to the key whose tag it holds. Another key that hashes
//! there wears the count down, and takes the counter over once that is spent. So the busier key gets
//! hot, and cold keys never add up. The JIT halves all counters now and then.

use kindling_abi::{GREEN_TABLE, GREEN_TABLE_BITS, cell};
use kindling_ir::{Block, Builder, DriverId, Op, Prim, Storage, Target, Type, Value};
use kindling_jitcodes::glue::{ARRIVALS_PER_TICK, HASH_FACTOR, HOT, hash_seed, record};

/// An arrival of another key costs a counter's owner one in so many of its own, as a power of two.
const WEAR_BITS: u64 = 2;

/// Counts an arrival toward the JIT's next turn, and gives whether the interpreter is awake.
pub fn count_arrival(builder: &mut Builder) -> Value {
    let left = builder.load_cell(Storage::Word, cell::ARRIVALS_LEFT);
    let left = builder.prim_with(Prim::WordSub, left, 1);
    builder.store_cell(Storage::Word, cell::ARRIVALS_LEFT, left);
    builder.prim_with(Prim::WordLt, left, 1 << 31)
}

/// Where a lookup ends.
pub struct Ways {
    /// The pointer to go on at if the key is hot, or the JIT is due for a turn.
    pub hot: u32,
    /// Takes that pointer, or that of the key's code.
    pub leave: Block,
    pub stay: Block,
}

/// Writes the lookup into the interpreter itself, since a call would cost as much again.
pub fn write(
    builder: &mut Builder,
    driver: DriverId,
    increment: Value,
    greens: &[Value],
    ways: Ways,
) {
    let to_rust = Target::new(ways.leave, &[builder.word(ways.hot)]);
    let left = builder.load_cell(Storage::Word, cell::ARRIVALS_LEFT);
    let fewer = builder.prim_with(Prim::WordSub, left, 1);
    let tick = builder.word(ARRIVALS_PER_TICK);
    let (is_tick, looking) =
        (builder.prim(Prim::WordLe, &[tick, fewer]), builder.add_cold_block(&[]));
    builder.branch(is_tick, to_rust.clone(), looking);
    builder.switch_to(looking);

    let mut key = vec![builder.int(driver.as_u32().into())];
    key.extend(greens.iter().map(|&green| builder.encode_bits(green)));
    let hash = hash(builder, driver, &key[1..]);
    let index = builder.prim_with(Prim::UintShr, hash, (64 - GREEN_TABLE_BITS).into());
    let index = builder.prim(Prim::IntToWord, &[index]);
    let bucket = builder.prim_with(Prim::WordShl, index, record::BUCKET_SIZE.ilog2().into());
    let slot = search(builder, bucket, &key);
    let (entering, counting) = (builder.add_cold_block(&[]), builder.add_cold_block(&[]));
    builder.branch(slot, entering, counting);
    builder.switch_to(entering);
    builder.store_cell(Storage::Word, cell::HAS_ENTERED, slot);
    builder.jump(ways.leave, &[slot]);
    builder.switch_to(counting);

    let tag = tag(builder, hash, greens);
    let is_cold = count(builder, bucket, tag, increment);
    builder.branch(is_cold, ways.stay, to_rust);
}

fn select(builder: &mut Builder, condition: Value, yes: Value, no: Value) -> Value {
    builder.value(Op::Select, &[condition, yes, no], Type::Word)
}

/// The hash that `green_bucket` takes.
fn hash(builder: &mut Builder, driver: DriverId, greens: &[Value]) -> Value {
    let mut hash = builder.int(hash_seed(driver) as i64);
    for &bits in greens {
        let mixed = builder.prim(Prim::IntXor, &[hash, bits]);
        hash = builder.prim_with(Prim::IntMul, mixed, HASH_FACTOR);
    }
    hash
}

/// The bits of the hash below those of the bucket. An address in the nursery is another object's
/// after each collection, so the tag of a young green changes with those.
fn tag(builder: &mut Builder, hash: Value, greens: &[Value]) -> Value {
    let tag = builder.prim_with(Prim::UintShr, hash, (32 - GREEN_TABLE_BITS).into());
    let mut tag = builder.prim(Prim::IntToWord, &[tag]);
    for &green in greens {
        if builder.function.ty(green) == Type::Ref {
            let [start, size, collections] =
                [cell::NURSERY_START, cell::NURSERY_SIZE, cell::MINOR_COLLECTIONS]
                    .map(|cell| builder.load_cell(Storage::Word, cell));
            let address = builder.value(Op::AddressOf, &[green], Type::Word);
            let offset = builder.prim(Prim::WordSub, &[address, start]);
            let is_young = builder.prim(Prim::WordLt, &[offset, size]);
            let passing = builder.prim(Prim::WordAdd, &[tag, collections]);
            tag = select(builder, is_young, passing, tag);
        }
    }
    tag
}

/// Counts an arrival, and gives whether the key is still cold. A hot key's counter starts afresh.
fn count(builder: &mut Builder, bucket: Value, tag: Value, increment: Value) -> Value {
    let (counter, owner) = (GREEN_TABLE + record::BUCKET_COUNT, GREEN_TABLE + record::BUCKET_TAG);
    let [count, old_tag] = [counter, owner].map(|at| builder.load(Storage::Word, bucket, at));
    let wear = builder.prim_with(Prim::WordShr, increment, WEAR_BITS);
    let is_spent = builder.prim(Prim::WordLe, &[count, wear]);
    let worn = builder.prim(Prim::WordSub, &[count, wear]);
    let (contested, next_tag) =
        (select(builder, is_spent, increment, worn), select(builder, is_spent, tag, old_tag));
    builder.store(Storage::Word, bucket, owner, next_tag);

    let is_own = builder.prim(Prim::WordEq, &[tag, old_tag]);
    let raised = builder.prim(Prim::WordAdd, &[count, increment]);
    let count = select(builder, is_own, raised, contested);
    let (is_cold, zero) = (builder.prim_with(Prim::WordLt, count, HOT.into()), builder.word(0));
    let count = select(builder, is_cold, count, zero);
    builder.store(Storage::Word, bucket, counter, count);
    is_cold
}

/// The slot in the bucket's cell with this key, or 0.
fn search(builder: &mut Builder, bucket: Value, key: &[Value]) -> Value {
    let (search, done) =
        (builder.add_cold_block(&[Type::Word]), builder.add_cold_block(&[Type::Word]));
    let (compare, next) = (builder.add_cold_block(&[]), builder.add_cold_block(&[]));
    let first = builder.load(Storage::Word, bucket, GREEN_TABLE + record::BUCKET_CELLS);
    builder.jump(search, &[first]);
    builder.switch_to(search);
    let (cell, zero) = (builder.param(search, 0), builder.word(0));
    builder.branch(cell, compare, Target::new(done, &[zero]));
    builder.switch_to(compare);
    for (index, &bits) in (0..).zip(key) {
        let stored = builder.load(Storage::I64, cell, record::CELL_KEY + index * 8);
        let same = builder.prim(Prim::IntEq, &[stored, bits]);
        let further = builder.add_cold_block(&[]);
        builder.branch(same, further, next);
        builder.switch_to(further);
    }
    let count = builder.load(Storage::Word, cell, record::CELL_COUNT);
    let count = builder.prim_with(Prim::WordAdd, count, 1);
    builder.store(Storage::Word, cell, record::CELL_COUNT, count);
    let slot = builder.load(Storage::Word, cell, record::CELL_SLOT);
    builder.jump(done, &[slot]);
    builder.switch_to(next);
    let following = builder.load(Storage::Word, cell, record::CELL_NEXT);
    builder.jump(search, &[following]);
    builder.switch_to(done);
    builder.param(done, 0)
}
