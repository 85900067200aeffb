/* stance_assimp_load_meshes. Skins are numbered as the rig's are: one for each mesh with bones. */
#include "base/mesh_store.h"
#include "import/assimp/scene.h"

#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

/* Keeps the four heaviest. */
static void add_vertex_weight(uint16_t *joints, float *weights, uint16_t joint, float weight) {
    int lightest = 0;
    for (int i = 1; i < 4; i++)
        lightest = weights[i] < weights[lightest] ? i : lightest;
    if (weight > weights[lightest]) {
        joints[lightest] = joint;
        weights[lightest] = weight;
    }
}

static bool read_weights(stn_mesh_store *store, const struct aiMesh *from, stance_mesh *mesh) {
    uint16_t *joints = stn_mesh_store_allocate(store, from->mNumVertices, 4 * sizeof *joints);
    float *weights = stn_mesh_store_allocate(store, from->mNumVertices, 4 * sizeof *weights);
    if (!joints || !weights)
        return false;
    for (unsigned bone = 0; bone < from->mNumBones && bone <= UINT16_MAX; bone++) {
        for (unsigned i = 0; i < from->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight given = from->mBones[bone]->mWeights[i];
            if (given.mVertexId < from->mNumVertices)
                add_vertex_weight(joints + 4 * (size_t)given.mVertexId,
                                  weights + 4 * (size_t)given.mVertexId, (uint16_t)bone,
                                  given.mWeight);
        }
    }
    for (float *four = weights; four < weights + 4 * (size_t)from->mNumVertices; four += 4) {
        float sum = four[0] + four[1] + four[2] + four[3];
        for (int i = 0; i < 4; i++)
            four[i] = sum > 0 ? four[i] / sum : (float)(i == 0);
    }
    mesh->joints = joints;
    mesh->weights = weights;
    return true;
}

static const char *last_path_part(const char *path) {
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

/* Of those inside the file, or -1. */
static int find_base_image(const struct aiScene *scene, const struct aiMaterial *material) {
    struct aiString path;
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &path, NULL, NULL, NULL, NULL,
                             NULL, NULL) != aiReturn_SUCCESS)
        return -1;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *image = scene->mTextures[i];
        bool named = *path.data == '*' ? strtoul(path.data + 1, NULL, 10) == i
                                       : strcmp(last_path_part(path.data),
                                                last_path_part(image->mFilename.data)) == 0;
        if (named && image->mHeight == 0)
            return (int)i;
    }
    return -1;
}

static bool read_surface(const assimp_file *file, stn_mesh_store *store, const struct aiMesh *from,
                         stance_mesh *mesh) {
    const struct aiMaterial *material = file->scene->mMaterials[from->mMaterialIndex];
    struct aiColor4D color = {1, 1, 1, 1};
    const struct aiVector3D *given = from->mTextureCoords[0];
    mesh->image = given ? find_base_image(file->scene, material) : -1;
    if (mesh->image < 0)
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(mesh->color, &color, sizeof mesh->color);
    if (!given || mesh->image < 0)
        return true;
    float *uvs = stn_mesh_store_allocate(store, from->mNumVertices, 2 * sizeof *uvs);
    for (size_t i = 0; uvs && i < from->mNumVertices; i++) {
        uvs[2 * i] = given[i].x;
        uvs[2 * i + 1] = 1 - given[i].y;
    }
    mesh->uvs = uvs;
    return uvs != NULL;
}

static bool read_mesh(const assimp_file *file, stn_mesh_store *store, const struct aiMesh *from,
                      stance_mesh *mesh) {
    stance_vec3 *positions = stn_mesh_store_allocate(store, from->mNumVertices, sizeof *positions);
    uint32_t *indices = stn_mesh_store_allocate(store, from->mNumFaces, 3 * sizeof *indices);
    mesh->normals = stn_arena_copy(&store->arena, &store->allocator, from->mNormals,
                                   from->mNumVertices * sizeof *from->mNormals);
    if (!positions || !indices || !mesh->normals)
        return false;
    for (size_t i = 0; i < from->mNumVertices; i++)
        positions[i] = assimp_metres(file, from->mVertices[i]);
    for (size_t face = 0; face < from->mNumFaces; face++)
        for (int i = 0; from->mFaces[face].mNumIndices == 3 && i < 3; i++)
            indices[mesh->index_count++] = from->mFaces[face].mIndices[i];
    mesh->vertex_count = (int)from->mNumVertices;
    mesh->positions = positions;
    mesh->indices = indices;
    return read_surface(file, store, from, mesh) &&
           (mesh->skin < 0 || read_weights(store, from, mesh));
}

static bool read_images(const struct aiScene *scene, stn_mesh_store *store) {
    stance_image *images = stn_mesh_store_allocate(store, scene->mNumTextures + 1, sizeof *images);
    for (unsigned i = 0; images && i < scene->mNumTextures; i++) {
        const struct aiTexture *image = scene->mTextures[i];
        images[i].size = image->mHeight == 0 ? image->mWidth : 0;
        images[i].bytes =
            stn_arena_copy(&store->arena, &store->allocator, image->pcData, images[i].size);
        if (!images[i].bytes)
            return false;
    }
    store->set.images = images;
    store->set.image_count = (int)scene->mNumTextures;
    return images != NULL;
}

static bool read_meshes(assimp_file *file, stn_mesh_store *store) {
    const struct aiScene *scene = file->scene;
    size_t most = 1;
    for (uint32_t joint = 0; joint < file->joint_count; joint++)
        most += file->joints[joint].node->mNumMeshes;
    stance_mesh *meshes = stn_mesh_store_allocate(store, most, sizeof *meshes);
    int *skins = assimp_take(file, scene->mNumMeshes, sizeof *skins);
    if (!meshes || !skins)
        return false;
    store->set.meshes = meshes;
    for (unsigned i = 0, count = 0; i < scene->mNumMeshes; i++)
        skins[i] = scene->mMeshes[i]->mNumBones ? (int)count++ : -1;
    for (uint32_t joint = 0; joint < file->joint_count; joint++) {
        const struct aiNode *node = file->joints[joint].node;
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            const struct aiMesh *from = scene->mMeshes[node->mMeshes[i]];
            if (!from->mNormals) /* only points or lines */
                continue;
            stance_mesh *mesh = &meshes[store->set.mesh_count++];
            *mesh = (stance_mesh){.joint = (int)joint, .skin = skins[node->mMeshes[i]]};
            if (!read_mesh(file, store, from, mesh))
                return false;
        }
    }
    return read_images(scene, store);
}

stance_mesh_set *stance_assimp_load_meshes(const char *path, const stance_assimp_desc *desc) {
    assimp_file file;
    stance_result result =
        stn_assimp_open(&file, path, desc, aiProcess_Triangulate | aiProcess_GenNormals);
    stn_mesh_store *store = result.ok ? stn_mesh_store_create(&file.desc.allocator) : NULL;
    if (result.ok && !(store && read_meshes(&file, store)))
        result = stn_out_of_memory();
    stn_assimp_close(&file, result);
    stance_mesh_set *set = store ? &store->set : NULL;
    if (result.ok)
        return set;
    stance_mesh_set_destroy(set);
    return NULL;
}
