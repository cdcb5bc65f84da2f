//! Writes a netlist as structural Verilog, for other timers and simulators.

use std::fmt::Write;

use crate::netlist::{Net, Netlist, ONE};

/// One module, `circuit`. Register `n` is the instance `rn`.
pub fn write(netlist: &Netlist) -> String {
    let mut names: Vec<String> = (0..netlist.nets).map(|net| format!("n{net}")).collect();
    names[..=ONE as usize].clone_from_slice(&["1'b0".into(), "1'b1".into()]);
    let mut ports = Vec::new();
    let mut declarations = String::new();
    let mut copies = String::new();
    let mut is_port = vec![false; names.len()];
    for (direction, group) in [("input", &netlist.inputs), ("output", &netlist.outputs)] {
        for port in group {
            let name = identifier(&port.name);
            let range =
                if port.nets.len() > 1 { format!("[{}:0] ", port.nets.len() - 1) } else { String::new() };
            let _ = writeln!(declarations, "  {direction} {range}{name};");
            for (index, &net) in port.nets.iter().enumerate() {
                let bit = if range.is_empty() { name.clone() } else { format!("{name}[{index}]") };
                if net <= ONE || std::mem::replace(&mut is_port[net as usize], true) {
                    let _ = writeln!(copies, "  assign {bit} = {};", names[net as usize]);
                } else {
                    names[net as usize] = bit;
                }
            }
            ports.push(name);
        }
    }

    let mut text = format!("module circuit ({});\n{declarations}", ports.join(", "));
    for gate in netlist.cells().filter(|gate| !is_port[gate.output as usize]) {
        let _ = writeln!(text, "  wire {};", names[gate.output as usize]);
    }
    for (prefix, group) in [('g', &netlist.gates), ('r', &netlist.registers)] {
        for (index, gate) in group.iter().enumerate() {
            let cell = netlist.cell(gate);
            let pins =
                cell.inputs.iter().map(|pin| &pin.name).zip(gate.inputs).chain([(&cell.output, gate.output)]);
            let connect =
                |(pin, net): (&String, Net)| format!(".{}({})", identifier(pin), names[net as usize]);
            let pins: Vec<String> = pins.filter(|(pin, _)| !pin.is_empty()).map(connect).collect();
            let _ = writeln!(text, "  {} {prefix}{index} ({});", identifier(&cell.name), pins.join(", "));
        }
    }
    text + &copies + "endmodule\n"
}

fn identifier(name: &str) -> String {
    let plain =
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if plain { name.into() } else { format!("\\{name} ") }
}
