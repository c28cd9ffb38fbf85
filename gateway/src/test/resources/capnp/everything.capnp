@0xb7e2f0a94c6d1358;

using Json = import "/capnp/compat/json.capnp";

struct Everything {
  time @0 :Int64 $Json.name("@timestamp");
  flag @1 :Bool = true;
  i8 @2 :Int8 = -3;
  i16 @3 :Int16 = -300;
  i32 @4 :Int32 = 70000;
  u8 @5 :UInt8;
  u16 @6 :UInt16;
  u32 @7 :UInt32;
  u64 @8 :UInt64 = 5;
  f32 @9 :Float32 = 1.5;
  f64 @10 :Float64 = 0.1;
  text @11 :Text;
  greeting @12 :Text = "hello";
  data @13 :Data;
  level @14 :Level = warn;
  http :group {
    status @15 :UInt16;
  }
  union {
    nothing @16 :Void;
    reason @17 :Text;
  }
  bits @18 :List(Bool);
  shorts @19 :List(Int16);
  levels @20 :List(Level);
  rows @21 :List(List(Text));
  tree @22 :Tree;

  enum Level {
    info @0 $Json.name("INFO");
    warn @1;
  }
}

struct Tree {
  n @0 :UInt8;
  children @1 :List(Tree);
}

# An older version of Tree.
struct Leaf {
  n @0 :UInt8;
}

struct Opaque {
  anything @0 :AnyPointer;
}
