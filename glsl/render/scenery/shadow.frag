#version 430 core
// Only depth is wanted.
void main() {}
