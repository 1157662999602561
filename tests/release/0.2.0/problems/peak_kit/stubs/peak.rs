#![allow(non_snake_case, unused_variables)]

fn peak(n: i32, heights: Vec<i32>) -> i32 {
    Default::default()
}

fn readLine() -> String {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line.trim_end_matches(&['\r', '\n'][..]).to_string()
}

fn main() {
    let inputLine = readLine();
    let inputWords: Vec<&str> = inputLine.split_whitespace().collect();
    let n: i32 = inputWords[0].parse().unwrap();
    let inputLine = readLine();
    let inputWords: Vec<&str> = inputLine.split_whitespace().collect();
    let heightsLength: usize = inputWords[0].parse().unwrap();
    let inputLine = readLine();
    let inputWords: Vec<&str> = inputLine.split_whitespace().collect();
    let heights: Vec<i32> = (0..heightsLength).map(|at| inputWords[at].parse().unwrap()).collect();
    let answer = peak(n, heights);
    println!("{}", answer);
}
