// Prints a line for each buffer of probe.sl: its set, its binding and its bytes.
mod probe {
    include!(env!("BINDINGS"));
}
use probe::*;

macro_rules! change {
    ($m:ident) => {
        $m.at[2] = 11.0;
        $m.turn[1][0] = 12.0;
        $m.frame[2][1] = 13.0;
        $m.lights[1].kind = Kind::Sun;
        $m.wide = 14.0;
    };
}

fn print(set: u32, binding: u32, parts: &[&[u8]]) {
    let hex: String = parts.concat().iter().map(|byte| format!("{:02x}", byte)).collect();
    println!("{} {} {}", set, binding, hex);
}

fn main() {
    let mut a = Mixed_std140::default();
    change!(a);
    a.weights[1].value = 15.0;
    a.grid[2][0].value[1] = 16.0;
    print(A_SET, A_BINDING, &[a.as_bytes()]);

    let mut b = Mixed_std430::default();
    change!(b);
    b.weights[1] = 15.0;
    b.grid[2][0][1] = 16.0;
    print(B_SET, B_BINDING, &[b.as_bytes()]);

    print(C_SET, C_BINDING, &[Tight::default().as_bytes()]);

    let head = List { total: 17.0, count: 18 };
    let items: [List_items_Element; 2] = [19.0, 20.0];
    assert_eq!(head.as_bytes().len(), LIST_ITEMS_OFFSET as usize);
    print(LIST_SET, LIST_BINDING, &[head.as_bytes(), &items[0].to_le_bytes(), &items[1].to_le_bytes()]);

    let second = lights_Element { range: 21.0, ..Default::default() };
    print(LIGHTS_SET, LIGHTS_BINDING, &[lights_Element::default().as_bytes(), second.as_bytes()]);

    let mut bare = bare_Buffer::default();
    bare.value[1].value[0] = 22.0;
    print(BARE_SET, BARE_BINDING, &[bare.as_bytes()]);
}
