// As fuzz.c. A read past the end would panic.
use std::io::Read;

include!(env!("BINDINGS"));

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (mut input, mut size) = (std::io::stdin().lock(), [0; 4]);
    while input.read_exact(&mut size).is_ok() {
        let mut bytes = vec![0; u32::from_le_bytes(size) as usize];
        input.read_exact(&mut bytes).unwrap();
        match shc_pack_open(&bytes) {
            Ok(pack) => {
                let found = arguments.chunks(2).filter_map(|each| shc_pack_find(&pack, &each[0], each[1].parse().unwrap()));
                println!("{}", found.filter(|variant| !format!("{:?}", variant).is_empty()).count());
            }
            Err(_) => println!("-"),
        }
    }
}
