// Breadth-first search with a queue for each level.
#include <fstream>
#include <iostream>
#include <vector>

using namespace std;

#define UNSEEN -1

struct Vertex {
    int firstEdge;
    int degree;
};

struct Graph {
    vector<Vertex> vertices;
    vector<int> edges;

    explicit Graph(istream& in);
};

Graph::Graph(istream& in) : vertices{}, edges() {
    for (int degree; in >> degree;) {
        vertices.push_back({(int)edges.size(), degree});
        for (int to; degree-- > 0 && in >> to;) edges.push_back(to);
    }
}

__device__ unsigned int queued;

__global__ void expand(const Vertex* vertices, const int* edges, const int* frontier, int count, int* next, int* level,
                       int depth);

template <class T>
T* toDevice(const vector<T>& values) {
    T* copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main(int argc, char** argv) {
    ifstream file(argc > 1 ? argv[1] : "graph.txt");
    Graph graph(file);
    if (graph.vertices.empty()) {
        cerr << "usage: " << argv[0] << " FILE" << endl;
        return 1;
    }
    vector<int> start(graph.vertices.size(), UNSEEN);
    start[0] = 0;
    Vertex* vertices = toDevice(graph.vertices);
    int *edges = toDevice(graph.edges), *level = toDevice(start), *frontier = toDevice(start), *next = toDevice(start);

    int depth = 0;
    for (unsigned count = 1, zero = 0; count > 0; swap(frontier, next)) {
        cudaMemcpyToSymbol(queued, &zero, sizeof zero);
        expand<<<(count + 127) / 128, 128>>>(vertices, edges, frontier, count, next, level, ++depth);
        if (cudaMemcpyFromSymbol(&count, queued, sizeof count) != cudaSuccess) return 2;
    }
    cout << depth << " levels" << endl;
}

__global__ void expand(const Vertex* vertices, const int* edges, const int* frontier, int count, int* next, int* level,
                       int depth) {
    int tid = blockIdx.x * blockDim.x + threadIdx.x;
    if (tid < count) {
        Vertex v = vertices[frontier[tid]];
        for (int e = v.firstEdge; e < v.firstEdge + v.degree; e++) {
            int to = edges[e];
            if (atomicCAS(&level[to], UNSEEN, depth) == UNSEEN) next[atomicAdd(&queued, 1)] = to;
        }
    }
}
