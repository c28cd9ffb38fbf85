@0xd3a5c1e87b4f2960;

# One answered DNS query.
struct Query {
  timestamp @0 :Int64;  # Milliseconds since 1970.
  zone @1 :Text;
  name @2 :Text;
  type @3 :RecordType;
  responseCode @4 :ResponseCode;
  latencyMicros @5 :UInt32;
  client @6 :Text;
  cached @7 :Bool;

  enum RecordType {
    a @0;
    aaaa @1;
    cname @2;
    mx @3;
    txt @4;
  }

  # In the order of their numbers in DNS.
  enum ResponseCode {
    noError @0;
    formErr @1;
    servFail @2;
    nxDomain @3;
    notImp @4;
    refused @5;
  }
}
